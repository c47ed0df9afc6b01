"""Static files, collected into the data folder whenever they change, with hashed names and compressed copies."""

import hashlib
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from servestatic.storage import CompressedManifestStaticFilesStorage

# Libraries' files that no page of this site loads.
UNUSED = ["*.map", "redoc*", "i18n"]


class AssetStorage(CompressedManifestStaticFilesStorage):
    # Only this project's plain `import … from "./x.js"` is rewritten; Django's wider patterns trip on libraries.
    patterns = (
        ("*.css", (r"""(?P<matched>url\(['"]{0,1}\s*(?P<url>.*?)["']{0,1}\))""",)),
        ("*.js", ((r"""(?P<matched>from "(?P<url>\.{1,2}/[\w/-]+\.js)";)""", 'from "%(url)s";'),)),
    )
    max_post_process_passes = 12  # one for each level of imports


def collect_if_changed() -> None:
    sources = sorted(storage.path(name) for finder in finders.get_finders() for name, storage in finder.list(UNUSED))
    digest = hashlib.sha256()
    for source in sources:
        digest.update(Path(source).name.encode() + Path(source).read_bytes())
    stamp = settings.TIENLEN_DATA_DIR / "static.sha256"
    if not (stamp.exists() and settings.STATIC_ROOT.exists() and stamp.read_text() == digest.hexdigest()):
        call_command("collectstatic", interactive=False, verbosity=0, clear=True, ignore_patterns=UNUSED)
        stamp.write_text(digest.hexdigest())
