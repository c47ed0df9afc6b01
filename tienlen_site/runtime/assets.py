"""Static files, collected into the data folder whenever they change: bundled, with hashed names, and compressed."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.http import HttpRequest
from django.utils import translation
from django.views.i18n import JavaScriptCatalog
from servestatic.storage import CompressedManifestStaticFilesStorage

from . import bundles

# Libraries' files that no page of this site loads.
UNUSED = ["*.map", "redoc*", "i18n"]
LIBRARIES = ("admin/", "ninja/", "unfold/", "mfa/", "account/")


class AssetStorage(CompressedManifestStaticFilesStorage):
    # Only what this project writes is rewritten; Django's wider patterns trip on libraries.
    patterns = (
        ("*.css", (r"""(?P<matched>url\(['"]{0,1}\s*(?P<url>.*?)["']{0,1}\))""",)),
        ("*.js", ((rf"""(?P<matched>from "(?P<url>[./]+{bundles.COMMON})";)""", 'from "%(url)s";'),)),
    )

    def post_process(self, paths: dict[str, Any], **options: Any) -> Iterator[Any]:
        def own(ending: str) -> dict[str, str]:
            files = {name: Path(storage.path(path)) for name, (storage, path) in paths.items() if name.endswith(ending)}
            return {name: file.read_text("utf-8") for name, file in files.items() if not name.startswith(LIBRARIES)}

        made = bundles.scripts(own(".js")) | bundles.styles(own(".css")) | catalogs()
        for name, text in made.items():
            self.delete(name)
            self.save(name, ContentFile(text.encode()))
        yield from super().post_process(paths | {name: (self, name) for name in made}, **options)


def catalogs() -> dict[str, str]:
    """The scripts' translations, a file for each language."""

    def catalog(language: str) -> str:
        with translation.override(language):
            return JavaScriptCatalog(packages=["tienlen_site"]).get(HttpRequest()).content.decode()

    return {f"words/{language}.js": catalog(language) for language, _ in settings.LANGUAGES}


def collect_if_changed() -> None:
    sources = sorted(storage.path(name) for finder in finders.get_finders() for name, storage in finder.list(UNUSED))
    digest = hashlib.sha256(repr(catalogs()).encode())
    for source in (*sources, __file__, bundles.__file__):
        digest.update(Path(source).name.encode() + Path(source).read_bytes())
    stamp = settings.TIENLEN_DATA_DIR / "static.sha256"
    if not (stamp.exists() and settings.STATIC_ROOT.exists() and stamp.read_text() == digest.hexdigest()):
        call_command("collectstatic", interactive=False, verbosity=0, clear=True, ignore_patterns=UNUSED)
        stamp.write_text(digest.hexdigest())
