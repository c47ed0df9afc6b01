from django.urls import path, re_path

from . import views

GATHERING = r"^gatherings/(?P<gathering_id>[A-Za-z0-9]{10})/"

urlpatterns = [
    path("gatherings/", views.index, name="gatherings"),
    re_path(GATHERING + "$", views.gathering, name="gathering"),
    re_path(GATHERING + "screen/$", views.screen, name="gathering_screen"),
    re_path(GATHERING + "record/$", views.record, name="gathering_record"),
    re_path(GATHERING + "old-rows/$", views.old_rows, name="gathering_old_rows"),
    re_path(GATHERING + "evenings/$", views.evenings, name="gathering_evenings"),
    re_path(GATHERING + "rounds/$", views.rounds, name="gathering_rounds"),
    re_path(GATHERING + r"standings\.csv$", views.standings, name="gathering_standings"),
    re_path(GATHERING + r"qr\.svg$", views.qr_code, name="gathering_qr"),
]
