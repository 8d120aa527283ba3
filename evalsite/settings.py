"""Settings come from the environment; docs/deployment.md lists the variables."""

import gc
import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
from django.utils.csp import CSP

from evalsite import environment

# Imports and reports make millions of small objects, which the default rescans far too often.
gc.set_threshold(100_000)

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key(DATA_DIR)
DEBUG = os.environ.get("EVALSITE_DEBUG") == "1"

BASE_URL = environment.base_url(DATA_DIR)
_site = urlsplit(BASE_URL)
ALLOWED_HOSTS = [_site.hostname or "", "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [BASE_URL]
SILENCED_SYSTEM_CHECKS = ["mail.W001"]  # mail is optional
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _site.scheme == "https"
if _site.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, _site.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # These two would also force https on every host below ours, which is not ours to decide.
    SILENCED_SYSTEM_CHECKS += ["security.W005", "security.W021"]
PROXIES = int(os.environ.get("EVALSITE_PROXIES") or _site.scheme == "https")
# A join page's address is a credential, and a proxy logs the referrer of its stylesheet.
SECURE_REFERRER_POLICY = "strict-origin"

INSTALLED_APPS = [
    "annotation",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_tasks_db",
    "drf_spectacular",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "annotation.actions.audit.middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "evalsite.gate.middleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "evalsite.urls"
WSGI_APPLICATION = "evalsite.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

FORM_RENDERER = "annotation.pages.rendering.FormRenderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # no collectstatic step
WHITENOISE_MAX_AGE = 0  # browsers revalidate, so an upgrade never meets a stale script

if os.environ.get("DATABASE_URL"):
    _database = dj_database_url.config(conn_max_age=600, conn_health_checks=True)
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(DATA_DIR / "evalsite.sqlite3"),
        "CONN_MAX_AGE": 600,
        # A file, because only a file locks as it does in production.
        "TEST": {"NAME": str(DATA_DIR / "test.sqlite3")},
    }
if _database["ENGINE"] == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        # A deferred transaction fails at once if it must upgrade its lock; this one waits.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
DATABASES = {"default": _database}

TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}
if REDIS_URL := os.environ.get("EVALSITE_REDIS_URL"):
    INSTALLED_APPS.append("django_rq")
    TASKS = {"default": {"BACKEND": "django_tasks_rq.RQBackend"}}
    # By default RQ ends a job after three minutes, and a neural metric can take hours.
    RQ_QUEUES = {"default": {"URL": REDIS_URL, "DEFAULT_TIMEOUT": -1}}

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "sesame.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
SESAME_MAX_AGE = timedelta(days=1)
SESAME_TOKEN_NAME = "key"
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = "annotation.actions.members.throttling.wrong_passwords_allowed"
AXES_CLIENT_IP_CALLABLE = "annotation.actions.members.throttling.client_address"
AXES_WHITELIST_CALLABLE = "annotation.actions.members.throttling.is_sign_in_link"
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

MAILERS = {}  # without a host, the site sends no mail
if _smtp_host := os.environ.get("EVALSITE_SMTP_HOST"):
    _smtp_port = int(os.environ.get("EVALSITE_SMTP_PORT") or 587)
    MAILERS["default"] = {
        "OPTIONS": {
            "host": _smtp_host,
            "port": _smtp_port,
            "username": os.environ.get("EVALSITE_SMTP_USER"),
            "password": os.environ.get("EVALSITE_SMTP_PASSWORD"),
            "use_ssl": _smtp_port == 465,
            "use_tls": _smtp_port != 465 and os.environ.get("EVALSITE_SMTP_TLS") != "0",
            "timeout": 20,
        }
    }
DEFAULT_FROM_EMAIL = os.environ.get("EVALSITE_MAIL_FROM") or f"evalsite@{_site.hostname}"

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
    "object-src": [CSP.NONE],
}
DATA_UPLOAD_MAX_NUMBER_FILES = 250
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2500  # a field for each column of the widest table

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.api.tokens.DigestedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "annotation.api.parsing.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "PAGE_SIZE": 100,
    "EXCEPTION_HANDLER": "annotation.api.errors.handle_exception",
    "URL_FORMAT_OVERRIDE": None,
    "DEFAULT_METADATA_CLASS": None,  # the schema says it all, so OPTIONS is refused
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Evalsite",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {"CampaignStateEnum": "annotation.models.State"},
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English")]  # add one here once annotation/locale has its translation
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "class": "evalsite.logs.WithoutCredentials",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # A refused request is the client's fault, and anyone could fill the log with them.
    "loggers": {"django": {"level": "ERROR"}, "axes": {"level": "ERROR"}},
}
