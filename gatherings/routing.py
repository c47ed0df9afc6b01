from django.urls import re_path

from .consumers import GatheringConsumer

websocket_urlpatterns = [re_path(r"^ws/gatherings/(?P<gathering_id>[A-Za-z0-9]{1,40})/$", GatheringConsumer.as_asgi())]
