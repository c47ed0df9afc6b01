import sqlite3
from contextlib import closing

from tests.bench import large_site
from tests.support.site import Site


def test_the_benchmarks_site_passes_the_audit(tmp_path):
    data = large_site.build(tmp_path, players=100, transfers=1_000)
    assert Site(tmp_path).manage("ledger_audit").returncode == 0
    with closing(sqlite3.connect(data / "tienlen.sqlite3")) as database:
        counts = "SELECT (SELECT COUNT(*) FROM accounts_user), (SELECT COUNT(*) FROM ledger_transfer)"
        assert database.execute(counts).fetchone() == (100, 1_000)
