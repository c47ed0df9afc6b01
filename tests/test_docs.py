"""The docs and the packaging agree with the code."""

import json
import re
import tomllib

import pytest

from accounts.services import choose_avatar
from tables import services
from tables.engine.session import new_terms
from tests.support.forms import signed_in
from tests.support.site import ROOT
from tests.support.world import new_player

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def examples(world):
    users = [new_player("Lan"), new_player("Minh")]
    for user, avatar in zip(users, ("cat", "tiger"), strict=True):
        choose_avatar(user, avatar)
    table_id, _ = world.table(users, stake=100, rules="southern", terms=new_terms("cards", 2))
    state = world.move(table_id)
    shown = signed_in(users[state.mover]).get(f"/api/tables/{table_id}/").json()
    services.stop(world.play(table_id, until=lambda state: state.payments).id)
    record = signed_in(users[0]).get(f"/api/tables/{table_id}/record/").json()
    record["deals"][0]["ended_at"] = "2027-02-06T13:05:00Z"
    return [shown, record]


def test_the_examples_are_what_the_api_gives(world):
    printed = re.findall(r"```json\n(.*?)```", (ROOT / "docs/examples.md").read_text(), re.DOTALL)
    assert list(map(json.loads, printed)) == examples(world)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], file


def test_the_image_is_given_every_package_of_the_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert {f"!{name}" for name in packages} <= set((ROOT / ".dockerignore").read_text().split())
