"""With this folder on PYTHONPATH, a process's date goes back an hour once the file named in SET_BACK exists."""

import os
import threading
import time
from pathlib import Path

import time_machine


def set_back():
    while not Path(os.environ["SET_BACK"]).exists():
        time.sleep(0.05)
    time_machine.travel(time.time() - 3600).start()


def watch():
    if not time_machine.escape_hatch.is_travelling():
        threading.Thread(target=set_back, daemon=True).start()


watch()
os.register_at_fork(after_in_child=watch)
