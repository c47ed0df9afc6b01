from django.urls import path

from accounts import entrance
from accounts.passwords import hashing

from . import profile, public_pages

urlpatterns = [
    path("accounts/signup/", hashing(entrance.SignupView.as_view()), name="account_signup"),
    path("accounts/login/", hashing(entrance.LoginView.as_view()), name="account_login"),
    path("accounts/logout/", entrance.LogoutView.as_view(), name="account_logout"),
    path("players/", public_pages.search, name="players"),
    path("players/<str:name>/", public_pages.player, name="player"),
    path("me/", profile.profile, name="profile"),
    path("me/statement/", profile.statement_page, name="statement"),
    path("me/data/", profile.download, name="download_data"),
    path("me/delete/", hashing(profile.delete), name="delete_account"),
]
