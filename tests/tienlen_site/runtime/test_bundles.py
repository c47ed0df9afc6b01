import re

import httpx
import pytest

from tienlen_site.runtime import bundles

SITE = {"site/site.js": 'import { a } from "./a.js";\n', "site/a.js": "/** Why. */\nexport const a = 1;\n"}


def test_a_page_gets_what_it_imports_in_order_and_nothing_that_every_page_has():
    page = {
        "play/page.js": 'import {\n  b as c,\n} from "./b.js";\nimport * as all from "../site/a.js";\n',
        "play/b.js": 'import { a } from "../site/a.js";\nexport function b() {}\n',
    }
    made = bundles.scripts(SITE | page)
    held = {name: re.findall(r'^modules\["(.*?)"\] \?\?=', text, re.MULTILINE) for name, text in made.items()}
    assert held == {"site/site.js": ["site/a.js", "site/site.js"], "play/page.js": ["play/b.js", "play/page.js"]}
    assert 'b: c,\n} = modules["play/b.js"];\nconst all = modules["site/a.js"];' in made["play/page.js"]


@pytest.mark.parametrize("line", ["export let a = 1;", "export default 1;", 'import "./b.js";'])
def test_what_a_bundle_would_get_wrong_is_refused(line):
    with pytest.raises(ValueError, match=r"site/a\.js cannot be bundled"):
        bundles.scripts(SITE | {"site/a.js": f"{line}\n"})


def test_a_sheet_that_is_imported_keeps_its_pictures():
    sheets = {"play/page.css": '@import "../board/a.css";\n', "board/a.css": 'a{b:url("art/x.svg"),url("data:,")}'}
    assert bundles.styles(sheets) == {"play/page.css": 'a{b:url("../board/art/x.svg"),url("data:,")}'}


def test_the_scripts_words_come_in_the_pages_language_and_are_kept_for_good(site):
    for prefix, word in (("/vi", True), ("", False)):
        words = httpx.get(site.url + re.search(r"/static/words/[^\"]+", httpx.get(f"{site.url}{prefix}/").text)[0])
        assert ("B\\u1ecf l\\u01b0\\u1ee3t" in words.text, "immutable" in words.headers["Cache-Control"]) == (
            word,
            True,
        )
