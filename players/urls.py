from django.urls import path

from accounts.auth.passwords import hashing

from .views import auth, own_profile, profiles

urlpatterns = [
    path("accounts/signup/", hashing(auth.SignupView.as_view()), name="account_signup"),
    path("accounts/login/", hashing(auth.LoginView.as_view()), name="account_login"),
    path("accounts/logout/", auth.LogoutView.as_view(), name="account_logout"),
    path("players/", profiles.search, name="players"),
    path("players/<str:name>/", profiles.player, name="player"),
    path("me/", own_profile.profile, name="profile"),
    path("me/statement/", own_profile.statement_page, name="statement"),
    path("me/data/", own_profile.download, name="download_data"),
    path("me/delete/", hashing(own_profile.delete), name="delete_account"),
]
