from collections.abc import Iterator
from contextlib import suppress

from django.conf import settings
from django.db.models import Count, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from redis import RedisError

from plumbing.realtime import bus
from plumbing.realtime.census import open_sockets
from tables import selectors
from tables.clock.metrics import CLOCK_LATENESS, LATE_BOT_MOVES, MOVE_TIME
from tables.models import OPEN, SET_ASIDE, Seat, Table


class SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        live = Table.objects.exclude(pk__in=selectors.put_down().values("pk")).filter(
            status__in=[*OPEN, "finished", SET_ASIDE]
        )
        counts = dict(live.values_list("status").annotate(Count("pk")))
        tables = GaugeMetricFamily("tienlen_tables", "Open tables.", labels=["status"])
        for status in OPEN:
            tables.add_metric([status], counts.get(status, 0))
        yield tables
        yield GaugeMetricFamily("tienlen_tables_set_aside", "Tables that wait for staff.", counts.get(SET_ASIDE, 0))
        yield GaugeMetricFamily("tienlen_payouts_owed", "Finished tables not yet settled.", counts.get("finished", 0))
        owed = Seat.objects.filter(table__status="finished").aggregate(chips=Sum("held", default=0))["chips"]
        yield GaugeMetricFamily("tienlen_payout_chips_owed", "Chips in the escrow of finished tables.", owed)
        with suppress(RedisError):
            yield GaugeMetricFamily("tienlen_sockets", "Open table sockets.", open_sockets(bus.client()))
            yield MOVE_TIME.collect()
            yield CLOCK_LATENESS.collect()
            yield LATE_BOT_MOVES.collect()


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.TIENLEN_METRICS_TOKEN:
        raise Http404
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token.strip(), settings.TIENLEN_METRICS_TOKEN):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(SiteCollector()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
