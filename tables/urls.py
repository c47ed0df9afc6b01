from django.urls import path, re_path
from django.views.generic import TemplateView

from .web import pages, replay_page, rules_page

TABLE = r"^tables/(?P<table_id>[A-Za-z0-9]{10})/"

urlpatterns = [
    path("rules/", rules_page.rules, name="rules"),
    path("fairness/", TemplateView.as_view(template_name="tables/fairness.html"), name="fairness"),
    path("watch/", pages.watch, name="watch"),
    path("leaderboard/", pages.leaderboard, name="leaderboard"),
    re_path(TABLE + "$", pages.table, name="table"),
    re_path(TABLE + "latest/$", pages.latest, name="latest_table"),
    re_path(TABLE + "deals/$", pages.deals, name="deals"),
    re_path(TABLE + "deals/(?P<number>[0-9]{1,2})/$", replay_page.replay, name="replay"),
]
