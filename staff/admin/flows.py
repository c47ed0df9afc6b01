from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from staff import flows
from staff.dashboard.filters import FlowFilters
from staff.dashboard.readonly import ReadOnlyAdmin
from staff.dashboard.site import site
from staff.models import PairFlow

NEW_FOR = timedelta(days=7)


@admin.register(PairFlow, site=site)
class Flows(ReadOnlyAdmin):
    title, icon, position = _("Chip flows"), "moving", 40

    def list_view(self, request: HttpRequest, **context: Any) -> HttpResponse:
        form = FlowFilters(request.GET)
        found = flows.largest(younger_than=timedelta(int(form.cleaned_data["days"] or 0))) if form.is_valid() else []
        new_since = timezone.now() - NEW_FOR
        return self.render(request, "staff/flows.html", self.title, form=form, flows=found, new_since=new_since)
