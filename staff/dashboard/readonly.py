"""The base of every staff page: a list, perhaps a page for each row, and no way to add, change or delete.

To show another model, subclass `ReadOnlyAdmin` in `pages/`, import that module in `urls.py`, and put the
model's view permission in `groups.READING`.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.contrib import messages
from django.contrib.admin import ShowFacets
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, re_path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods
from django_stubs_ext import StrOrPromise
from unfold.admin import ModelAdmin
from unfold.views import ChangeList

from accounts.auth.access import View

from .filters import Filters

ROW = "(?P<object_id>[a-z0-9]{1,18})"
SUPERUSER = "superuser"  # in place of a permission


class CappedPaginator(Paginator[Any]):
    """Counts no further than anyone would page, so that a list costs the same however long it is."""

    MOST = 10_000

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by()[: self.MOST].count())

    @property
    def capped(self) -> bool:
        return self.count == self.MOST


class FilteredList(ChangeList):
    def get_filters_params(self, params: Any = None) -> dict[str, Any]:
        """Django would pass on any parameter as a lookup, and `?state__contains=` would spell out a live hand."""
        return {}

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet[Any]:
        filters: Filters = self.model_admin.filters(request.GET)
        self.filters = filters
        return filters.narrow(super().get_queryset(request))

    def get_results(self, request: HttpRequest) -> None:
        paginator = self.model_admin.get_paginator(request, self.queryset, self.list_per_page)
        self.page: Page[Any] = paginator.get_page(max(1, self.page_num))
        # Ids first, so that the rows which a late page skips are neither joined nor sorted whole.
        first = (self.page.number - 1) * self.list_per_page
        ids = list(self.queryset.values_list("pk", flat=True)[first : self.page.end_index()])
        self.result_list = self.root_queryset.filter(pk__in=ids).order_by(*self.queryset.query.order_by)
        self.formset = None
        self.result_count = self.full_result_count = paginator.count


class ReadOnlyAdmin(ModelAdmin):
    title: StrOrPromise
    icon: str  # a Material Symbols name
    position = 100  # in the sidebar
    when_empty: StrOrPromise = _("Nothing is here yet.")
    filters: type[Filters] = Filters
    detail_template: str | None = None  # gets `row`, and whatever `details` gives

    actions = None
    list_display_links = None
    list_per_page = 50
    ordering = ["-pk"]
    paginator: type[Paginator[Any]] = CappedPaginator
    show_facets = ShowFacets.NEVER
    sortable_by: tuple[str, ...] = ()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[FilteredList]:
        return FilteredList

    def get_urls(self) -> list[URLPattern]:
        detail = [self.route(f"{ROW}/change/", self.detail_view, "change")] if self.detail_template else []
        return [self.route("", self.list_view, "changelist"), *detail, *self.more_urls()]

    def more_urls(self) -> list[URLPattern]:
        return []

    def route(self, pattern: str, view: View, name: str, *, needs: str | None = None) -> URLPattern:
        """A view for staff who may see this model, and who have the permission that it `needs` besides.

        Where the pattern holds ROW, the view is given that row. Only a view that needs more takes a POST.
        """

        def checked(request: HttpRequest, object_id: str | None = None) -> HttpResponseBase:
            staff: Any = request.user
            entitled = needs is None or (staff.is_superuser if needs == SUPERUSER else staff.has_perm(needs))
            if not (entitled and self.has_view_permission(request)):
                raise PermissionDenied
            limited: View = require_http_methods(["GET", "HEAD", "POST"] if needs else ["GET", "HEAD"])(view)
            if object_id is None:
                return limited(request)
            if (row := self.get_object(request, object_id)) is None:
                raise Http404
            return limited(request, row)

        for_staff: View = self.admin_site.admin_view(checked)
        return re_path(f"^{pattern}$", for_staff, name=self._url_name(name))

    @property
    def address(self) -> str:
        return f"{self.opts.app_label}/{self.opts.model_name}/"

    @property
    def list_url(self) -> str:
        return reverse(f"admin:{self._url_name('changelist')}")

    def row_url(self, row: Any) -> str:
        return reverse(f"admin:{self._url_name('change')}", args=[row.pk])

    def list_view(self, request: HttpRequest, **context: Any) -> HttpResponse:
        rows = self.get_changelist_instance(request)
        return self.render(request, "staff/list.html", self.title, cl=rows, **context)

    def detail_view(self, request: HttpRequest, row: Any) -> HttpResponse:
        assert self.detail_template
        return self.render(request, self.detail_template, self.row_title(row), row=row, **self.details(request, row))

    def row_title(self, row: Any) -> str:
        return str(row)

    def details(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        return {}

    def render(self, request: HttpRequest, template: str, title: StrOrPromise, **context: Any) -> HttpResponse:
        response: HttpResponse = self.admin_site.render(request, template, title, **context)
        return response

    def ask(
        self, request: HttpRequest, row: Any, form: Form, act: Callable[..., str], *, title: str, **words: Any
    ) -> HttpResponse:
        """Show a form, and once it is valid call `act` with its fields. That says what it did, or refuses."""
        back = words.pop("back", None) or self.row_url(row)
        if form.is_valid():
            try:
                messages.success(request, act(**form.cleaned_data))
            except ValidationError as refusal:
                form.add_error(None, refusal)
            else:
                return redirect(back)
        return self.render(request, "staff/ask.html", title, form=form, back=back, **words)

    def _url_name(self, view: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{view}"
