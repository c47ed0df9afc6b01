import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from plumbing.old_paths import MOVED

RELEASED = (Path(__file__).parent / "released_modules.txt").read_text().split()


@pytest.mark.parametrize("old", MOVED)
def test_an_old_path_gives_the_very_same_module(old):
    assert import_module(old) is import_module(MOVED[old])
    assert import_module(old).__spec__.name == MOVED[old]


def test_every_released_module_imports_in_a_new_process():
    program = f"import django; django.setup(); from tables import store; import {', '.join(RELEASED)}"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


def test_a_path_that_never_was_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import_module("tienlen_site.views.nothing")
