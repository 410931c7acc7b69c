"""Django's settings. What an administrator can change comes from the environment; docs/settings.md lists it."""

from datetime import timedelta
from pathlib import Path

from memory.lib.limits import MAX_BODY_BYTES, parse_rate
from memory.providers.options import read_environment_options
from shirube_site.runtime.environment import (
    data_dir,
    database_settings,
    embedded_database_dir,
    load_env,
    read_number,
    read_public_url,
    read_secret,
    read_switch,
    read_trusted_proxies,
    uses_embedded_database,
)
from shirube_site.runtime.sign_on import read_sign_on
from shirube_site.web.log_config import build_logging

env = load_env()

SHIRUBE_DATA_DIR = data_dir()
SHIRUBE_DATA_KEY = read_secret("SHIRUBE_DATA_KEY")
SHIRUBE_RATE_LIMIT = parse_rate(env.str("SHIRUBE_RATE_LIMIT", "") or "6000/min")
SHIRUBE_WEB_PROCESSES = read_number("SHIRUBE_WEB_PROCESSES", 0)
SHIRUBE_WEB_THREADS = read_number("SHIRUBE_WEB_THREADS", 12)
SHIRUBE_EXTRACT_MS = read_number("SHIRUBE_EXTRACT_MS", 250)
SHIRUBE_RELATE_MS = read_number("SHIRUBE_RELATE_MS", 400)
SHIRUBE_MAINTAIN_MS = read_number("SHIRUBE_MAINTAIN_MS", 2000)
SHIRUBE_LEASE_SECONDS = read_number("SHIRUBE_LEASE_SECONDS", 30)
SHIRUBE_TENANT_LANES = read_number("SHIRUBE_TENANT_LANES", 4)
SHIRUBE_BACKOFF_MS = read_number("SHIRUBE_BACKOFF_MS", 2000)
SHIRUBE_CHAT_MODEL = env.str("SHIRUBE_CHAT_MODEL", "") or "gpt-5.4-mini"
SHIRUBE_CHAT_OPTIONS = read_environment_options(env.str("SHIRUBE_CHAT_OPTIONS", ""))
SHIRUBE_MODEL_TIMEOUT_SECONDS = read_number("SHIRUBE_MODEL_TIMEOUT_SECONDS", 60)
SHIRUBE_MODELS_DIR = env.str("SHIRUBE_MODELS_DIR", "")
SHIRUBE_LARGE_SCOPE_PASSAGES = max(read_number("SHIRUBE_LARGE_SCOPE_PASSAGES", 10_000), 1)
SHIRUBE_MAX_BACKLOG = read_number("SHIRUBE_MAX_BACKLOG", 100_000)
SHIRUBE_MAX_DAILY_TOKENS = read_number("SHIRUBE_MAX_DAILY_TOKENS", 0)
SHIRUBE_METRICS_TOKEN = env.str("SHIRUBE_METRICS_TOKEN", "")
SHIRUBE_LEDGER_PATH = Path(env.str("SHIRUBE_LEDGER_PATH", "") or SHIRUBE_DATA_DIR / "erasures.jsonl").expanduser()
# Off for an external database, which may be behind a pooler that hands each transaction to another session.
SHIRUBE_PREPARED_STATEMENTS = read_switch("SHIRUBE_PREPARED_STATEMENTS", uses_embedded_database())
SHIRUBE_SIGN_ON = read_sign_on()
REDIS_URL = env.str("REDIS_URL", "")
OPENAI_API_KEY = env.str("OPENAI_API_KEY", "")
OPENAI_BASE_URL = env.str("OPENAI_BASE_URL", "")

DEBUG = False
SECRET_KEY = read_secret("SHIRUBE_SECRET_KEY")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("SHIRUBE_ALLOWED_HOSTS", default=[])]
DATABASES = database_settings()
EMBEDDED_DATABASE_DIR = embedded_database_dir() if uses_embedded_database() else None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_BODY_BYTES
ROOT_URLCONF = "shirube_site.urls"
USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"

# The web server takes the scheme and the client's address from X-Forwarded-* headers, but only from these.
SHIRUBE_TRUSTED_PROXIES = read_trusted_proxies()
if public_url := read_public_url():
    ALLOWED_HOSTS.append(public_url.netloc.removesuffix(f":{public_url.port}"))
    CSRF_TRUSTED_ORIGINS = [public_url.geturl()]
    if public_url.scheme == "https":
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
        SECURE_SSL_HOST = public_url.netloc
        # Only the console is redirected. Probes come without TLS, and an API client has sent its key by then.
        SECURE_REDIRECT_EXEMPT = [r"^(?!admin/)"]
        SECURE_HSTS_SECONDS = 365 * 24 * 3600
        SECURE_HSTS_INCLUDE_SUBDOMAINS = True
        # Joining the browsers' preload list is for a domain's owner to decide, and is hard to undo.
        SILENCED_SYSTEM_CHECKS = ["security.W021"]

INSTALLED_APPS = [
    "shirube_site",
    "shirube_site.integrations.checkpoints",
    "shirube_site.integrations.transfer",
    "graphapp",
    "memory",
    "unfold.apps.BasicAppConfig",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.postgres",
    "axes",
    "django_q",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "shirube_site.web.request_log.RequestLogMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "shirube_site.console.accounts.oidc.describe_sign_on",
            ],
            "libraries": {"console": "shirube_site.console.template_tags"},
        },
    }
]

# Served straight from the installed packages, so that there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/admin/"
AXES_LOCKOUT_CALLABLE = "shirube_site.console.problems.locked_out"
CSRF_FAILURE_VIEW = "shirube_site.console.problems.stale_form"
SESSION_COOKIE_AGE = 8 * 3600
# With "Strict", the browser would come back from single sign-on without its session.
SESSION_COOKIE_SAMESITE = "Lax"

UNFOLD = {
    "SITE_TITLE": "Shirube",
    "SITE_HEADER": "Shirube",
    "SITE_URL": None,
    "SITE_SYMBOL": "hub",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": f"{STATIC_URL}console/icon.svg"}],
    "STYLES": [f"{STATIC_URL}console/console.css"],
}

REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "memory.api.schema.ApiSchema",
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "EXCEPTION_HANDLER": "memory.api.errors.handle_exception",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Shirube",
    "DESCRIPTION": "Memory for AI agents. Every route works with or without a final slash.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "GET_LIB_DOC_EXCLUDES": "memory.api.schema.list_base_classes",
    # It would only repeat each choice.
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # Left alone, the page sends the schema's address to a validator on the internet.
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

# Each worker is a cluster of its own with these settings: see memory.jobs.cluster.
Q_CLUSTER = {
    "name": "shirube",
    "orm": "default",
    "broker_class": "memory.jobs.broker.WakeUpBroker",
    "workers": 1,
    "queue_limit": 1,
    "timeout": 600,
    "retry": 660,
    "recycle": 1_000_000,
    "guard_cycle": 10,
    "save_limit": -1,
    "catch_up": False,
    "log_level": "WARNING",
}

LOGGING = build_logging(env)
