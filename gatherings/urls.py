from django.urls import path, re_path

from .web import pages

GATHERING = r"^gatherings/(?P<gathering_id>[A-Za-z0-9]{10})/"

urlpatterns = [
    path("gatherings/", pages.index, name="gatherings"),
    re_path(GATHERING + "$", pages.gathering, name="gathering"),
    re_path(GATHERING + "rounds/$", pages.rounds, name="gathering_rounds"),
    re_path(GATHERING + r"standings\.csv$", pages.standings, name="gathering_standings"),
    re_path(GATHERING + r"qr\.svg$", pages.qr_code, name="gathering_qr"),
]
