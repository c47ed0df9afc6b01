from django.urls import path, re_path
from django.views.generic import TemplateView

from .views import replays, rules, tables

TABLE = r"^tables/(?P<table_id>[A-Za-z0-9]{10})/"

urlpatterns = [
    path("rules/", rules.rules, name="rules"),
    path("fairness/", TemplateView.as_view(template_name="tables/fairness.html"), name="fairness"),
    path("watch/", tables.watch, name="watch"),
    path("leaderboard/", tables.leaderboard, name="leaderboard"),
    re_path(TABLE + "$", tables.table, name="table"),
    re_path(TABLE + "latest/$", tables.latest, name="latest_table"),
    re_path(TABLE + "deals/$", tables.deals, name="deals"),
    re_path(TABLE + "deals/(?P<number>[0-9]{1,2})/$", replays.replay, name="replay"),
]
