from django.urls import path, re_path

from .views import challenges, lessons, puzzles

DEAL = r"^tables/(?P<table_id>[A-Za-z0-9]{10})/deals/(?P<number>[0-9]{1,2})/"
CHALLENGE = r"^challenges/(?P<challenge_id>[A-Za-z0-9]{10})/"

urlpatterns = [
    path("daily/", challenges.daily, name="daily"),
    re_path(CHALLENGE + "$", challenges.challenge, name="challenge"),
    re_path(CHALLENGE + "deals/(?P<number>[0-9]{1,2})/$", challenges.compare, name="compare"),
    path("learn/", lessons.lesson, name="lesson"),
    path("puzzles/", puzzles.puzzle, name="puzzles"),
    path("puzzles/<slug:puzzle_id>/", puzzles.puzzle, name="puzzle"),
    re_path(DEAL + r"moves/(?P<move>[0-9]{1,3})/$", puzzles.play_on, name="play_on"),
]
