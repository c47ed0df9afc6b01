"""The product's settings, in a scratch folder and deaf to the developer's own configuration."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("TIENLEN_")] + ["DATABASE_URL", "REDIS_URL", "EMAIL_URL"]:
    os.environ.pop(name, None)
_scratch = tempfile.mkdtemp(prefix="tienlen-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
os.environ.update(TIENLEN_DATA_DIR=_scratch, TIENLEN_ENV_FILE=os.devnull)
_KEYS = {f"TIENLEN_{name}_{part}": "stand-in" for name in ("GOOGLE", "FACEBOOK") for part in ("ID", "SECRET")}
os.environ.update(_KEYS)

from tienlen_site.settings import *  # noqa: E402, F403
from tienlen_site.settings import DATABASES, STORAGES, locations  # noqa: E402

for name in _KEYS:  # the real sites that tests start have none
    del os.environ[name]

if os.environ.get("TEST_DATABASE") == "postgresql":
    # conftest.py starts a server whose socket is in the scratch folder.
    DATABASES["default"] = locations.database("postgres://tienlen@/postgres", None) | {"HOST": _scratch}
else:
    # A real file, so that threads lock each other as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch}/test.sqlite3"}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
