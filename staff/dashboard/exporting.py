from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern

from accounts.auth.access import caller
from staff import exports
from staff.services import actions

from .readonly import ReadOnlyAdmin

EXPORT = "accounts.export_chips"


class ExportingAdmin(ReadOnlyAdmin):
    """A list whose rows, as filtered, can be downloaded."""

    file_name: str

    def chunks(self, rows: QuerySet[Any]) -> exports.Chunks:
        raise NotImplementedError

    def more_urls(self) -> list[URLPattern]:
        return [self.route("export/", self.export_view, "export", needs=EXPORT)]

    def list_view(self, request: HttpRequest, **context: Any) -> HttpResponse:
        return super().list_view(request, exportable=request.user.has_perm(EXPORT), **context)

    def export_view(self, request: HttpRequest) -> HttpResponseBase:
        filters = self.filters(request.GET)
        if not filters.is_valid():
            return redirect(f"{self.list_url}?{request.GET.urlencode()}")
        chosen = {name: value for name, value in filters.cleaned_data.items() if value}
        player = chosen.pop("player", None)
        # A search may be someone's name or email, which the log must not keep after they delete their account.
        words = ["a search" if name == "q" else f"{name} {value}" for name, value in chosen.items()]
        actions.note_export(caller(request), detail=", ".join([self.file_name, *words]), player=player)
        return exports.response(request, self.file_name, self.chunks(filters.narrow(self.model.objects.all())))
