from allauth.account import views as account
from django.urls import include, path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.gzip import gzip_page
from django.views.i18n import JavaScriptCatalog, set_language

from accounts import pages
from accounts.access import account_required
from accounts.passwords import hashing

from .api import api
from .views import entrance, errors, health, lobby, manifest, metrics, profile

# Only the allauth pages that this site uses. A guest may not set an email or a password except by signing up.
account_patterns = [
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

urlpatterns = [
    path("", lobby.lobby, name="lobby"),
    path("", include("tables.urls")),
    path("api/", api.urls),
    path("accounts/", include(account_patterns)),
    path("me/", profile.profile, name="profile"),
    path("me/statement/", profile.statement_page, name="statement"),
    path("me/data/", profile.download, name="download_data"),
    path("me/delete/", hashing(profile.delete), name="delete_account"),
    # Harmless, and a tab that was opened before a sign-in holds an old token.
    path("language/", csrf_exempt(set_language), name="set_language"),
    path("words.js", gzip_page(JavaScriptCatalog.as_view(packages=["tienlen_site"])), name="words"),
    path("admin/", include("tienlen_site.staff.urls")),
    path("manifest.webmanifest", manifest.manifest, name="manifest"),
    path("metrics", metrics.metrics),
    path("healthz", health.healthz),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
