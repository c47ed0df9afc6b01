from django.urls import path

from . import page

urlpatterns = [path("learn/", page.lesson, name="lesson")]
