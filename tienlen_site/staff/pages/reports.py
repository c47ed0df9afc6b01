from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from gatherings.models import TOPIC
from tables.models import ChatReport

from .. import cells
from ..readonly import ReadOnlyAdmin
from ..site import site


@admin.register(ChatReport, site=site)
class ChatReports(ReadOnlyAdmin):
    title, icon, position = "Chat reports", "flag", 45
    when_empty = "Nobody has reported a chat line."
    list_display = ("time", "author", "said", "where", "reported_by")

    def get_queryset(self, request: HttpRequest) -> QuerySet[ChatReport]:
        return ChatReport.objects.select_related("line__author", "reporter").order_by("-pk")

    def time(self, report: ChatReport) -> str:
        return cells.time(report.line.at)

    def author(self, report: ChatReport) -> str:
        return cells.player(report.line.author)

    def said(self, report: ChatReport) -> str:
        return report.line.text

    def where(self, report: ChatReport) -> str:
        return cells.table(report.line.table_id or "") or cells.gathering(report.line.topic.removeprefix(TOPIC))

    def reported_by(self, report: ChatReport) -> str:
        return cells.player(report.reporter) or "A guest"
