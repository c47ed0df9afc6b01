"""python -m tests.bench.sockets [TABLES]: the web process's growth for each open socket, four to a dealt table."""

import json
import sys
import tempfile
import time

from tests.support.site import Site


def main(tables=250):
    with tempfile.TemporaryDirectory() as folder, Site(folder, TIENLEN_TURN_SECONDS="3600") as site:
        [web] = site.children("daphne")
        sockets = []

        def memory_with(more_tables):
            for _ in range(more_tables):
                sockets.extend(site.table([site.guest() for _ in range(4)])[1])
                sockets[-1].until(lambda state: state["turn"])
            time.sleep(3)
            return web.memory_full_info().pss

        # The first tables pay for what is loaded once.
        before, after = memory_with(20), memory_with(tables)
        print(json.dumps({"sockets": 4 * tables, "kb_per_socket": round((after - before) / 1024 / (4 * tables), 1)}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
