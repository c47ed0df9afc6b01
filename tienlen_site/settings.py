"""docs/settings.md describes every variable that is read here."""

from pathlib import Path
from typing import Any

import django_stubs_ext
from csp.constants import NONE, SELF

from staff.theme import UNFOLD as UNFOLD
from tables.engine.games import GAMES

from .config import locations, providers
from .config.environment import Environment, SettingError

django_stubs_ext.monkeypatch()

env = Environment.load(locations.ENV_FILE)

# The game

TIENLEN_PACE_MS = (
    env.milliseconds("TIENLEN_TURN_SECONDS", default_seconds=15, may_be_zero=False),
    env.milliseconds("TIENLEN_BOT_SECONDS", default_seconds=1, may_be_zero=True),
    env.milliseconds("TIENLEN_PAUSE_SECONDS", default_seconds=4, may_be_zero=True),
)
TIENLEN_PAID_BOTS = env.flag("TIENLEN_PAID_BOTS", default=True)
TIENLEN_DEFAULT_GAME = env.parsed(
    "TIENLEN_DEFAULT_GAME", lambda name: name and GAMES[name.lower()].name, f"one of {', '.join(GAMES)}", default=""
)
TIENLEN_TIME_ZONE = env.parsed(
    "TIENLEN_TIME_ZONE", locations.time_zone, "a zone such as Asia/Ho_Chi_Minh or UTC", default="Asia/Ho_Chi_Minh"
)
TIENLEN_RATE_LIMITS = env.flag("TIENLEN_RATE_LIMITS", default=True)

# Storage

TIENLEN_DATA_DIR = locations.data_folder(env.text("TIENLEN_DATA_DIR"))
DATABASES = {
    "default": env.parsed(
        "DATABASE_URL",
        lambda url: locations.database(url, TIENLEN_DATA_DIR),
        "like postgres://user:password@host:5432/name or sqlite:////path/to/file",
        default="",
    )
}
if DATABASES["default"]["ENGINE"] == locations.SQLITE:
    DATABASES["default"]["CONN_MAX_AGE"] = None  # each page thread keeps its connection; PostgreSQL has a pool
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TIENLEN_REDIS_SOCKET = None if env.text("REDIS_URL") else locations.redis_socket(TIENLEN_DATA_DIR)
REDIS_URL = env.parsed(
    "REDIS_URL", locations.redis_url, "like redis://host:6379/0", default=f"unix://{TIENLEN_REDIS_SOCKET}"
)
CACHES = {
    "default": {
        "BACKEND": "tienlen_site.config.cache.SharedCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "tienlen",
        "OPTIONS": {"pool_class": "tienlen_site.config.cache.SharedPool"},
    },
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}
TIENLEN_BACKUPS_KEPT = env.count("TIENLEN_BACKUPS_KEPT", default=7, least=0, most=365)
TIENLEN_BACKUP_DIR = Path(env.text("TIENLEN_BACKUP_DIR") or TIENLEN_DATA_DIR / "backups").expanduser().resolve()

# The worker

CELERY_BROKER_URL, CELERY_BROKER_USE_SSL = locations.broker(REDIS_URL)
CELERY_WORKER_CONCURRENCY = env.count("TIENLEN_TASK_PROCESSES", default=2, least=1, most=64)

# Addresses and security

DEBUG = env.flag("TIENLEN_DEBUG", default=False)
SECRET_KEY = env.text("TIENLEN_SECRET_KEY") or locations.stored_secret_key(TIENLEN_DATA_DIR)
if len(SECRET_KEY) < 32:
    raise SettingError("TIENLEN_SECRET_KEY must be at least 32 characters long.")

_site = env.parsed("TIENLEN_URL", locations.site_url, "like https://cards.example.org", default="")
TIENLEN_URL = f"{_site.scheme}://{_site.netloc}" if _site else ""
TIENLEN_NETWORK_HOST = ""  # this machine's address for other devices, which `serve` finds
_more_hosts = env.parsed("TIENLEN_ALLOWED_HOSTS", locations.host_names, "host names, separated by commas", default="")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *_more_hosts]
# Any of them may be an HTTPS tunnel. A wildcard is not trusted, as other people's tunnels match it too.
CSRF_TRUSTED_ORIGINS = [f"https://{host}" for host in _more_hosts if host[0] not in ".*"]
if _more_hosts:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if _site:
    ALLOWED_HOSTS.append(f"[{_site.hostname}]" if "[" in _site.netloc else str(_site.hostname))
    CSRF_TRUSTED_ORIGINS.append(TIENLEN_URL)
if _site and _site.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]  # other hosts of the domain are not ours to bind
ALLAUTH_TRUSTED_PROXY_COUNT = env.count(
    "TIENLEN_PROXY_COUNT", default=1 if _site and _site.scheme == "https" else 0, least=0, most=8
)

TIENLEN_METRICS_TOKEN = env.text("TIENLEN_METRICS_TOKEN")

SOCIALACCOUNT_PROVIDERS = providers.with_keys(env)

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF, *(providers.ORIGINS[name] for name in SOCIALACCOUNT_PROVIDERS)],
        "frame-ancestors": [NONE],
    }
}
CSRF_FAILURE_VIEW = "tienlen_site.errors.csrf_failed"
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
PASSWORD_HASHERS = ["accounts.auth.passwords.Hasher", "django.contrib.auth.hashers.PBKDF2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
SESSION_ENGINE = "accounts.auth.sessions"
SESSION_COOKIE_AGE = 30 * 24 * 3600

ACCOUNT_ADAPTER = "accounts.auth.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "signup": "accounts.forms.SignupForm",
    "login": "accounts.forms.LoginForm",
    "change_password": "accounts.forms.ChangePasswordForm",
    "set_password": "accounts.forms.SetPasswordForm",
    "reset_password": "accounts.forms.ResetPasswordForm",
    "reset_password_from_key": "accounts.forms.ResetPasswordKeyForm",
}
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*", "password2*"]
TIENLEN_CONFIRM_EMAIL = env.flag("TIENLEN_CONFIRM_EMAIL", default=False)
ACCOUNT_EMAIL_VERIFICATION = "none"  # the adapter sends the link, and holds the sign-in back where it must
ACCOUNT_PREVENT_ENUMERATION = "strict"
ACCOUNT_EMAIL_CONFIRMATION_HMAC = False  # that signs a row's id alone, which SQLite gives out again after a restore
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "accounts.auth.reset_tokens.ResetTokens"
ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS = False  # or guests, who are signed in, could not sign up
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
SOCIALACCOUNT_ADAPTER = "accounts.social.providers.SocialAdapter"
SOCIALACCOUNT_FORMS = {"signup": "accounts.social.providers.NameForm"}
SOCIALACCOUNT_AUTO_SIGNUP = SOCIALACCOUNT_EMAIL_REQUIRED = False
SOCIALACCOUNT_QUERY_EMAIL = SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True
SOCIALACCOUNT_EMAIL_VERIFICATION = "none"  # only an address that its provider has proven is kept
TIENLEN_STAFF_MFA = env.flag("TIENLEN_STAFF_MFA", default=False)
MFA_ADAPTER = "accounts.auth.mfa.TwoStepAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = True  # a site may have no mail server
MFA_TOTP_TOLERANCE = 1
# A family's 64 phones, or a mobile network, share one address, so the limits by address are loose.
ACCOUNT_RATE_LIMITS = TIENLEN_RATE_LIMITS and {
    "signup": "100/m/ip,300/d/ip",
    "login": "120/m/ip",
    "login_failed": "60/m/ip,5/5m/key",
    "mail_to": "20/h/key",
    "guest": "150/m/ip",
    "avatar": "20/m/user",
    "new_table": "15/m/user,120/m/ip",
    "join": "60/m/user",
    "new_gathering": "10/h/user,60/h/ip",
    "gathering": "120/m/user",
    "report": "10/h/user,30/h/ip",
    "relation": "60/m/user",
    "invitation": "30/10m/user",
    "program": "20/h/user",
    "search": "60/m/ip",
    "export": "10/m/ip",
    "review": "10/m/user,130/m/ip",
    "puzzle": "120/m/user,1200/m/ip",
    "puzzle_page": "300/m/ip",
}

_mail = env.parsed("EMAIL_URL", locations.mail, "like smtp+tls://user:password@host:587", default="dummymail://")
if TIENLEN_CONFIRM_EMAIL and not env.text("EMAIL_URL"):
    raise SettingError("TIENLEN_CONFIRM_EMAIL needs an EMAIL_URL, or nobody could confirm. console:// logs the mail.")
vars().update(_mail)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.text("TIENLEN_EMAIL_FROM", f"tienlen@{_site.hostname if _site else 'localhost'}")

# Django

INSTALLED_APPS = [
    "tienlen_site",
    "staff",
    "lobby",
    "players",
    "gatherings",
    "practice",
    "tables",
    "accounts",
    "ledger",
    "plumbing",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    *(f"allauth.socialaccount.providers.{name}" for name in SOCIALACCOUNT_PROVIDERS),
    "ninja",
    "servestatic",
    "unfold",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "plumbing.http.csp.PolicyMiddleware",
    "plumbing.http.idempotency.answer_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "tienlen_site.languages.LanguageMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "tienlen_site.errors.ErrorMiddleware",
    "accounts.middleware.note_visits",
]
ROOT_URLCONF = "tienlen_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [locations.TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "accounts.templatetags.account_tags",
                "tables.templatetags.table_tags",
                "gatherings.templatetags.gathering_tags",
                "tienlen_site.templatetags.site_tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATIC_ROOT = TIENLEN_DATA_DIR / "static"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "tienlen_site.runtime.assets.AssetStorage"},
}

LANGUAGE_CODE = "en"
LANGUAGES = [("vi", "Tiếng Việt"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"
LOCALE_PATHS = [locations.PACKAGE / "locale"]
TIME_ZONE = "UTC"

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"one_line": {"()": "tienlen_site.config.logs.WithoutTraceback"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["one_line"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
