from allauth.account import views as account
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as codes
from allauth.mfa.totp import views as totp
from allauth.socialaccount import views as other_sites
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.oauth2.urls import default_urlpatterns
from django.conf import settings
from django.urls import include, path, re_path

from . import views
from .auth.access import account_required
from .auth.mfa import for_staff
from .auth.passwords import hashing
from .social import providers

# Only the allauth pages that this site uses. A guest may not set an email or a password except by signing up.
# Signing up, in and out bear on a guest's seat, and so are in players/urls.py.
urlpatterns = [
    path("inactive/", account.account_inactive, name="account_inactive"),
    path("email/", hashing(views.email), name="account_email"),
    path("mail/", views.mail_trouble, name="mail_trouble"),
    path("confirm-email/", hashing(views.check_your_mail), name="account_email_verification_sent"),
    re_path(r"^confirm-email/(?P<key>[-:\w]+)/$", hashing(views.confirm_email), name="account_confirm_email"),
    path("password/change/", hashing(account_required(account.password_change)), name="account_change_password"),
    path("password/set/", hashing(account_required(account.password_set)), name="account_set_password"),
    path("password/reset/", views.PasswordResetView.as_view(), name="account_reset_password"),
    path("password/reset/done/", account.password_reset_done, name="account_reset_password_done"),
    path("password/reset/key/done/", account.password_reset_from_key_done, name="account_reset_password_from_key_done"),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        hashing(views.PasswordResetFromKeyView.as_view()),
        name="account_reset_password_from_key",
    ),
    path("reauthenticate/", hashing(account_required(account.reauthenticate)), name="account_reauthenticate"),
    path("2fa/", for_staff(mfa.index), name="mfa_index"),
    path("2fa/authenticate/", mfa.authenticate, name="mfa_authenticate"),
    path("2fa/reauthenticate/", for_staff(mfa.reauthenticate), name="mfa_reauthenticate"),
    path("2fa/totp/activate/", for_staff(totp.activate_totp), name="mfa_activate_totp"),
    path("2fa/totp/deactivate/", for_staff(totp.deactivate_totp), name="mfa_deactivate_totp"),
    path("2fa/recovery-codes/", for_staff(codes.view_recovery_codes), name="mfa_view_recovery_codes"),
    path("2fa/recovery-codes/generate/", for_staff(codes.generate_recovery_codes), name="mfa_generate_recovery_codes"),
    path("3rdparty/", account_required(other_sites.connections), name="socialaccount_connections"),
    path("3rdparty/signup/", providers.SignupView.as_view(), name="socialaccount_signup"),
    path("3rdparty/login/cancelled/", other_sites.login_cancelled, name="socialaccount_login_cancelled"),
    path("3rdparty/login/error/", other_sites.login_error, name="socialaccount_login_error"),
    *(path("", include(default_urlpatterns(registry.get_class(name)))) for name in settings.SOCIALACCOUNT_PROVIDERS),
]
