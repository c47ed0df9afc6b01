from django.urls import path

from tienlen_site.notices import NoticeConsumer

websocket_urlpatterns = [path("ws/me/", NoticeConsumer.as_asgi())]
