import gc
from importlib import import_module

import pytest
from django.conf import settings
from django.core.cache import caches
from django.db import connection
from django.utils import translation
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from tests.support.mail import Delivered
from tests.support.programs import Postgres, Redis
from tests.support.site import DEFAULT_TASKS, Site
from tests.support.slow_work import SlowWorkGuard
from tests.support.world import World

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")


def pytest_itemcollected(item):
    starts_serve = "site" in item.fixturenames or "Site" in vars(item.module)
    if starts_serve or {"faults", "bots"} & set(item.path.relative_to(item.config.rootpath).parts):
        item.add_marker("slow")


def pytest_collection_finish():
    """As the site does with its imports. Looking through them for garbage takes an eighth of a run."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def redis():
    server = Redis(settings.TIENLEN_REDIS_SOCKET).start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(redis):
    """Runs before the test database is made."""
    # The triggers that guard transfers would also stop the flush that follows a test with real transactions.
    triggers = import_module("ledger.migrations.0002_transfers_are_immutable")
    flush, vendor = connection.ops.execute_sql_flush, connection.vendor
    connection.ops.execute_sql_flush = lambda sql: flush([*triggers.UNGUARD[vendor], *sql, *triggers.GUARD[vendor]])

    server = Postgres(settings.TIENLEN_DATA_DIR).start() if vendor == "postgresql" else None
    yield
    if server:
        server.stop()


@pytest.fixture(autouse=True)
def _fresh_caches(redis):
    for cache in caches.all():
        cache.clear()
    translation.deactivate()  # a request leaves its language active


@pytest.fixture(autouse=True)
def slow_work(monkeypatch):
    guard = SlowWorkGuard(monkeypatch)
    yield guard.faults
    assert guard.faults == []


@pytest.fixture
def mailoutbox(mailoutbox):
    return Delivered(mailoutbox)


@pytest.fixture
def world(db, monkeypatch, request):
    return World(monkeypatch, seed=request.node.name)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One real `serve`, with instant bots and no rate limits, for the tests that do it no harm."""
    with Site(tmp_path_factory.mktemp("site"), **DEFAULT_TASKS) as running:
        yield running
