"""Ends the site's processes when `serve` dies without doing so itself, as under `kill -9`.

It reads `+GROUP` and `-GROUP` lines from a pipe that only `serve` holds open, and at the end of
the pipe kills the groups that are left.
"""

import os
import signal
import sys
from contextlib import suppress


def main() -> None:
    for ignored in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ignored, signal.SIG_IGN)
    groups: set[int] = set()
    for line in sys.stdin:
        (groups.add if line[0] == "+" else groups.discard)(int(line[1:]))
    for group in groups:
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)


if __name__ == "__main__":
    main()
