"""With this folder on PYTHONPATH, a process's date is DAYS_LATER ahead."""

import os
import time

import time_machine

time_machine.travel(time.time() + 86_400 * int(os.environ["DAYS_LATER"])).start()
