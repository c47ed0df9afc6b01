from django.urls import path, re_path

from .views import lessons, puzzles

DEAL = r"^tables/(?P<table_id>[A-Za-z0-9]{10})/deals/(?P<number>[0-9]{1,2})/"

urlpatterns = [
    path("learn/", lessons.lesson, name="lesson"),
    path("puzzles/", puzzles.puzzle, name="puzzles"),
    path("puzzles/<slug:puzzle_id>/", puzzles.puzzle, name="puzzle"),
    re_path(DEAL + r"moves/(?P<move>[0-9]{1,3})/$", puzzles.play_on, name="play_on"),
]
