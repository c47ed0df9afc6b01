from django.urls import path

from .consumers import NoticeConsumer

websocket_urlpatterns = [path("ws/me/", NoticeConsumer.as_asgi())]
