"""The account pages, through Django's test client."""

import re

from django.test import Client

from .site import PASSWORD


def sign_up(client, name="Đức", email="duc@example.org", password=PASSWORD, **fields):
    form = {"username": name, "email": email, "password1": password, "password2": password}
    return client.post("/accounts/signup/", form | fields)


def sign_in(client, login, password=PASSWORD, **fields):
    return client.post("/accounts/login/", {"login": login, "password": password} | fields)


def name_of(client):
    return client.get("/api/me/").json()["name"]


def can_sign_in(login, password=PASSWORD):
    return sign_in(Client(), login, password).status_code == 302


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def words(response):
    return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())
