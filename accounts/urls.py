from allauth.account import views as account
from django.urls import path, re_path

from . import entrance, pages
from .access import account_required
from .passwords import hashing

# Only the allauth pages that this site uses. A guest may not set an email or a password except by signing up.
urlpatterns = [
    path("signup/", hashing(entrance.SignupView.as_view()), name="account_signup"),
    path("login/", hashing(entrance.LoginView.as_view()), name="account_login"),
    path("logout/", entrance.LogoutView.as_view(), name="account_logout"),
    path("inactive/", account.account_inactive, name="account_inactive"),
    path("email/", hashing(pages.email), name="account_email"),
    path("mail/", pages.mail_trouble, name="mail_trouble"),
    path("confirm-email/", hashing(pages.check_your_mail), name="account_email_verification_sent"),
    re_path(r"^confirm-email/(?P<key>[-:\w]+)/$", pages.ConfirmEmailView.as_view(), name="account_confirm_email"),
    path("password/change/", hashing(account_required(account.password_change)), name="account_change_password"),
    path("password/set/", hashing(account_required(account.password_set)), name="account_set_password"),
    path("password/reset/", pages.PasswordResetView.as_view(), name="account_reset_password"),
    path("password/reset/done/", account.password_reset_done, name="account_reset_password_done"),
    path("password/reset/key/done/", account.password_reset_from_key_done, name="account_reset_password_from_key_done"),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        hashing(pages.PasswordResetFromKeyView.as_view()),
        name="account_reset_password_from_key",
    ),
]
