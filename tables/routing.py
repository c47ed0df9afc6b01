from django.urls import re_path

from .consumers import TableConsumer

websocket_urlpatterns = [re_path(r"^ws/tables/(?P<table_id>[A-Za-z0-9]{1,40})/$", TableConsumer.as_asgi())]
