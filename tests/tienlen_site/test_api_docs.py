"""The OpenAPI page, and the real site's answers held against it."""

import subprocess
import sys
from pathlib import Path

import pytest

from tables.live import messages
from tienlen_site.api import api

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_the_introduction_names_every_message_and_each_route_lists_refusals():
    schema = api.get_openapi_schema()
    for message in messages.Message.__args__:
        assert f'"type": "{message.__struct_config__.tag}"' in schema["info"]["description"]
    join = schema["paths"]["/api/tables/{table_id}/join/"]["post"]["responses"]
    assert set(join) == {200, 400, 401, 403, 404, 409, 429, 503}
    assert "`table_full`" in join[409]["description"]


@pytest.mark.parametrize("caller", ["player", "program"])
def test_schemathesis_finds_no_500_and_no_answer_that_breaks_the_page(site, tmp_path, caller):
    player, other = site.player(), site.player()
    client = player.program() if caller == "program" else player
    played, [socket] = site.table([client])
    client.post(f"/api/tables/{played}/bots/", level="easy")
    socket.play_on()
    gathering = player.post("/api/gatherings/", name="Tết", programs=True, bots="easy")["id"]
    # Beside what it makes up, it is given things that exist, so that it gets past `not_found`.
    real = {"table_id": played, "gathering_id": gathering, "path.name": other.name}
    config = "".join(
        f'[dictionaries.{name[-4:]}{number}]\nvalues = ["{value}"]\n'
        for number, (name, value) in enumerate(real.items())
    )
    config += "[parameters]\n" + "".join(
        f'"{name}" = {{ dictionary = "{name[-4:]}{number}", probability = 0.8 }}\n' for number, name in enumerate(real)
    )
    (tmp_path / "schemathesis.toml").write_text(config)
    headers = (
        client.headers
        if caller == "program"
        else {"Cookie": client.cookies(), "X-CSRFToken": client.http.cookies["csrftoken"]}
    )
    ran = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/openapi.json"),
            *("--checks", CHECKS, "--phases", "fuzzing", "--max-examples", "15", "--seed", "1"),
            *("--generation-database", "none", "--suppress-health-check", "all", "--request-timeout", "30"),
            *(part for name, value in headers.items() for part in ("--header", f"{name}: {value}")),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_the_description_is_made_once():
    assert api.get_openapi_schema() is api.get_openapi_schema(path_params={})
