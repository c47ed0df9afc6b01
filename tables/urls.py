from django.urls import path, re_path
from django.views.generic import TemplateView

from . import pages

TABLE = r"^tables/(?P<table_id>[A-Za-z0-9]{10})/"

urlpatterns = [
    path("rules/", TemplateView.as_view(template_name="tables/rules.html"), name="rules"),
    re_path(TABLE + "$", pages.table, name="table"),
    re_path(TABLE + "deals/$", pages.deals, name="deals"),
]
