import re
import socket

import pytest

from tests.support.programs import free_port
from tests.support.site import ROOT, Site
from tienlen_site.config import locations, providers
from tienlen_site.config.environment import Environment, SettingError


def turn_ms(text):
    return Environment({"T": text}).milliseconds("T", default_seconds=15, may_be_zero=False)


@pytest.mark.parametrize(
    ("text", "ms"), [("", 15_000), (" 2 ", 2_000), ("0.25", 250), ("0,25", 250), ("1,5", 1_500), (".5", 500)]
)
def test_seconds_are_read_as_people_write_them(text, ms):
    assert turn_ms(text) == ms


@pytest.mark.parametrize("text", ["0", "-1", "nan", "inf", "soon", "1,000", "1e9"])
def test_seconds_that_make_no_sense_are_refused(text):
    with pytest.raises(SettingError, match="T must be a number of seconds"):
        turn_ms(text)


@pytest.mark.parametrize(("text", "meaning"), [("FALSE", False), (" off", False), ("0", False), ("Yes", True)])
def test_flags_are_read_in_any_usual_spelling(text, meaning):
    assert Environment({"F": text}).flag("F", default=not meaning) is meaning


def test_a_misspelt_setting_gets_a_suggestion():
    env = Environment({"TIENLEN_TURN_SECOND": "5"})
    env.text("TIENLEN_TURN_SECONDS")
    assert env.unknown() == ["TIENLEN_TURN_SECOND is not a setting, and is ignored. Did you mean TIENLEN_TURN_SECONDS?"]


def test_a_line_that_is_no_setting_is_named(tmp_path, monkeypatch):
    monkeypatch.delenv("TIENLEN_ENV_FILE")
    (tmp_path / ".env").write_text("A=1\nTIENLEN_TURN_SECONDS 5\n")
    with pytest.raises(SettingError, match="line 2"):
        Environment.load(tmp_path / ".env")


def test_redis_gets_a_short_private_socket_where_the_data_folder_cannot_hold_one(tmp_path):
    path = locations.redis_socket(tmp_path / ("thư mục " * 20))
    assert (len(bytes(path)) < 100, path.parent.stat().st_mode & 0o777) == (True, 0o700)
    path.parent.rmdir()


def test_the_settings_page_lists_every_setting():
    read = set(re.findall(r'env\.\w+\(\s*"(\w+)"', (ROOT / "tienlen_site/settings.py").read_text()))
    assert set(re.findall(r"^\| `([A-Z_]+)`", (ROOT / "docs/settings.md").read_text(), re.M)) == (
        read | {"TIENLEN_ENV_FILE"} | {f"TIENLEN_{name.upper()}_ID" for name in providers.ORIGINS}
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TIENLEN_TURN_SECONDS", "soon"),
        ("TIENLEN_RATE_LIMITS", "maybe"),
        ("TIENLEN_URL", "cards.example.org"),
        ("TIENLEN_DATA_DIR", "/dev/null/data"),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/cards"),
        ("DATABASE_URL", "postgres://user:hunter2@127.0.0.1:{unused}/cards"),
        ("DATABASE_URL", "postgres://user:12/hunter2@127.0.0.1/cards"),
        ("REDIS_URL", "hunter2"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{unused}/0"),
        ("EMAIL_URL", "hunter2"),
    ],
)
def test_a_setting_that_makes_no_sense_stops_serve_with_one_line_that_names_it(tmp_path, name, value):
    result = Site(tmp_path).manage("serve", "--port", "0", **{name: value.format(unused=free_port())})
    [line] = result.stderr.splitlines()
    assert (result.returncode, name in line, "hunter2" in line) == (1, True, False)


def test_a_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = Site(tmp_path).manage("serve", "--port", port)
    assert (result.returncode, f"Port {port} is already in use" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("A=b#c", "b#c"),
        (" export a = b c  # why", "b c"),
        ("A='b # c' # why", "b # c"),
        ('A="b \\"c\\""', 'b "c"'),
        ("A= # off", ""),
        ('A="x"#c', "x"),
        (r'A="a\qb\$"', r"a\qb\$"),
        (r"A='a\\b\'\n'", r"a\b'\n"),
        ("A=$b", "$b"),
        ("A=b=c", "b=c"),
    ],
)
def test_a_file_of_settings_is_read_as_shells_and_compose_read_it(tmp_path, monkeypatch, line, value):
    monkeypatch.delenv("TIENLEN_ENV_FILE")
    (tmp_path / ".env").write_text(f"A=first\n{line}\n")
    assert Environment.load(tmp_path / ".env").text("A") == value
