from django.urls import path

from . import views

urlpatterns = [path("learn/", views.lesson, name="lesson")]
