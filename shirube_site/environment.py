"""What the environment decides before Django starts: the data directory, the secrets and the databases."""

import os
import secrets
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import environ
import platformdirs

EMBEDDED_DATABASE = "shirube"
EMBEDDED_APP_ROLE = "shirube_app"
EMBEDDED_ADMIN_ROLE = "shirube_admin"

# Each of these libraries contacts its makers unless told otherwise before it is imported.
NO_TRAFFIC = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": ""}


@cache
def load_env() -> environ.Env:
    """The process environment, with the gaps filled from `.env` in the working directory."""
    if Path(".env").is_file():
        environ.Env.read_env(".env", encoding="utf-8-sig")
    os.environ.update(NO_TRAFFIC)
    return environ.Env()


def data_dir() -> Path:
    chosen = load_env().str("SHIRUBE_DATA_DIR", "")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("shirube")


def read_secret(variable: str) -> str:
    """The variable's value, or else a secret generated once into the data directory."""
    if value := load_env().str(variable, ""):
        return value
    path = data_dir() / "secrets" / variable
    if not path.exists():
        data_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            try:
                os.link(draft.name, path)
            except FileExistsError:
                pass  # Another process was first, and its secret is the one in use.
    return path.read_text().strip()


def uses_embedded_database() -> bool:
    return not load_env().str("DATABASE_URL", "")


def embedded_socket_dir() -> Path:
    return data_dir() / "run"


def database_settings() -> dict[str, dict[str, Any]]:
    """`default` is the running app's role. `admin`, where there is one, migrates and backs up."""
    env = load_env()
    if uses_embedded_database():
        server = {"NAME": EMBEDDED_DATABASE, "HOST": str(embedded_socket_dir()), "PORT": 5432}
        found = {"default": server | {"USER": EMBEDDED_APP_ROLE}, "admin": server | {"USER": EMBEDDED_ADMIN_ROLE}}
    else:
        found = {"default": env.db_url("DATABASE_URL")}
        if env.str("SHIRUBE_ADMIN_DATABASE_URL", ""):
            found["admin"] = env.db_url("SHIRUBE_ADMIN_DATABASE_URL")
    return {
        alias: config
        | {
            "ENGINE": "django.db.backends.postgresql",
            # Not Django's pool: forked django-q2 workers would share its sockets.
            "CONN_MAX_AGE": 600,
            "DISABLE_SERVER_SIDE_CURSORS": True,
            "OPTIONS": {"connect_timeout": 3} | config.get("OPTIONS", {}),
        }
        for alias, config in found.items()
    }
