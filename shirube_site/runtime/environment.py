"""What the environment decides before Django starts: the data directory, the secrets and the databases."""

import ipaddress
import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import SplitResult, unquote, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

EMBEDDED_DATABASE = "shirube"
EMBEDDED_APP_ROLE = "shirube_app"
EMBEDDED_ADMIN_ROLE = "shirube_admin"
EMBEDDED_PORT = 5432  # Only names the socket file: the embedded server opens no TCP port.
MAX_SOCKET_DIR_BYTES = 88  # A socket's path holds 103 bytes on macOS and 107 on Linux, with the file's name.

# A connection to a host that has gone without a word, as in a failover, fails within about ten seconds.
KEEPALIVES = {"keepalives_idle": 5, "keepalives_interval": 2, "keepalives_count": 3, "tcp_user_timeout": 10_000}

DEFAULT_PORTS = {"http": 80, "https": 443}
SWITCH_WORDS = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(["false", "no", "off", "0"], False)

# Each of these libraries contacts its makers unless told otherwise before it is imported.
NO_TRAFFIC = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": ""}

# Shirube runs many small processes. A thread pool in each would cost memory, and threads do not survive a fork.
SINGLE_THREADED = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


@cache
def load_env() -> environ.Env:
    """The process environment, with the gaps filled from `.env` in the working directory."""
    if Path(".env").is_file():
        try:
            environ.Env.read_env(".env", encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise ImproperlyConfigured(f"{Path('.env').resolve()} is not UTF-8 text. Save it as UTF-8.") from error
    os.environ.update(NO_TRAFFIC)
    for name, value in SINGLE_THREADED.items():
        os.environ.setdefault(name, value)
    return environ.Env()


def read_number(variable: str, default: int) -> int:
    text = load_env().str(variable, "").strip()
    if not text:
        return default
    if not text.isdecimal() or len(text) > 9:
        raise ImproperlyConfigured(f"{variable} must be a whole number, such as {default}, not {text!r}.")
    return int(text)


def read_switch(variable: str, default: bool) -> bool:
    text = load_env().str(variable, "").strip().lower()
    if not text:
        return default
    if text not in SWITCH_WORDS:
        raise ImproperlyConfigured(f"{variable} must be true or false, not {text!r}.")
    return SWITCH_WORDS[text]


def read_public_url() -> SplitResult | None:
    text = load_env().str("SHIRUBE_PUBLIC_URL", "").strip().rstrip("/").lower()
    if not text:
        return None
    with suppress(ValueError):
        url = urlsplit(text)
        is_origin = text == f"{url.scheme}://{url.netloc}" and "@" not in url.netloc
        if url.scheme in DEFAULT_PORTS and url.hostname and url.port != 0 and is_origin:
            # A browser leaves the default port out of the Origin that it sends.
            return url._replace(netloc=url.netloc.removesuffix(f":{DEFAULT_PORTS[url.scheme]}"))
    raise ImproperlyConfigured("SHIRUBE_PUBLIC_URL must look like https://memory.example.com, with no path.")


def read_trusted_proxies() -> list[str]:
    entries = [entry for text in load_env().list("SHIRUBE_TRUSTED_PROXIES", default=[]) if (entry := text.strip())]
    if entries == ["*"]:
        return entries
    try:
        return [str(ipaddress.ip_network(entry)) for entry in entries]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"SHIRUBE_TRUSTED_PROXIES must list addresses or networks, such as 10.0.0.5,10.1.0.0/16: {error}."
        ) from None


def data_dir() -> Path:
    chosen = load_env().str("SHIRUBE_DATA_DIR", "")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("shirube")


def create_data_dir() -> Path:
    directory = data_dir()
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable_data_dir(error) from error
    return directory


def open_data_file(name: str) -> BinaryIO:
    """Open a lock or a log in the data directory for appending, creating it if need be."""
    path = create_data_dir() / name
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        return path.open("ab")
    except OSError as error:
        raise _unusable_data_dir(error) from error


def _unusable_data_dir(error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Cannot use the data directory {data_dir()} ({error.strerror}). "
        "Set SHIRUBE_DATA_DIR to a directory that you can write to."
    )


def read_secret(variable: str) -> str:
    """The variable's value, or else a secret generated once into the data directory."""
    if value := load_env().str(variable, ""):
        return value
    path = create_data_dir() / "secrets" / variable
    try:
        if not path.exists():
            _generate_secret(path)
        value = path.read_text().strip()
    except OSError as error:
        raise _unusable_data_dir(error) from error
    if not value:
        raise ImproperlyConfigured(f"{path} is empty. Restore it from your backup, or set {variable}.")
    return value


def _generate_secret(path: Path) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(secrets.token_urlsafe(48))
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):  # Another process was first, and its secret is the one in use.
            os.link(draft.name, path)


def uses_embedded_database() -> bool:
    return not load_env().str("DATABASE_URL", "")


def embedded_database_dir() -> Path:
    return data_dir() / "postgres" / "data"


def embedded_socket_dir() -> str:
    """The embedded server's address, as libpq's `host`. It holds in this process and in those forked from it."""
    directory = embedded_database_dir()
    # libpq reads a comma as the start of a second host.
    if len(os.fsencode(directory)) <= MAX_SOCKET_DIR_BYTES and "," not in str(directory):
        return str(directory)
    return str(_short_name(create_data_dir()) / directory.relative_to(data_dir()))


@cache
def _short_name(directory: Path) -> Path:
    descriptors = Path("/proc/self/fd")
    if not descriptors.is_dir():
        raise ImproperlyConfigured(f"{directory} cannot hold a socket. Set SHIRUBE_DATA_DIR to a short, plain path.")
    return descriptors / str(os.open(directory, os.O_RDONLY | os.O_DIRECTORY))


def _read_database_url(variable: str) -> dict[str, Any]:
    # The message never repeats the URL, which holds a password.
    malformed = ImproperlyConfigured(
        f"{variable} must look like postgres://USER:PASSWORD@HOST:PORT/NAME, with special characters percent-encoded."
    )
    url = load_env().str(variable)
    try:
        if urlsplit(url).scheme not in ("postgres", "postgresql", "psql", "pgsql"):
            raise malformed
        config = environ.Env.db_url_config(url)
    except ValueError:
        raise malformed from None
    if not config.get("NAME") or not config.get("USER"):
        raise malformed
    # A socket's directory is written percent-encoded, in the host's place.
    return config | {"HOST": unquote(config.get("HOST") or "")}


def database_settings() -> dict[str, dict[str, Any]]:
    """`default` is the running app's role. `admin`, where there is one, migrates and backs up."""
    env = load_env()
    found: dict[str, dict[str, Any]]
    if uses_embedded_database():
        server = {"NAME": EMBEDDED_DATABASE, "HOST": embedded_socket_dir(), "PORT": EMBEDDED_PORT}
        found = {"default": server | {"USER": EMBEDDED_APP_ROLE}, "admin": server | {"USER": EMBEDDED_ADMIN_ROLE}}
    else:
        found = {"default": _read_database_url("DATABASE_URL")}
        if env.str("SHIRUBE_ADMIN_DATABASE_URL", ""):
            found["admin"] = _read_database_url("SHIRUBE_ADMIN_DATABASE_URL")
            if found["admin"]["NAME"] != found["default"]["NAME"]:
                raise ImproperlyConfigured("SHIRUBE_ADMIN_DATABASE_URL must name the same database as DATABASE_URL.")
    return {
        alias: config
        | {
            "ENGINE": "shirube_site.runtime.backend" if alias == "default" else "django.db.backends.postgresql",
            # Not Django's pool: forked django-q2 workers would share its sockets.
            "CONN_MAX_AGE": 600,
            "CONN_HEALTH_CHECKS": True,
            "DISABLE_SERVER_SIDE_CURSORS": True,
            "OPTIONS": {"connect_timeout": 3} | (KEEPALIVES if alias == "default" else {}) | config.get("OPTIONS", {}),
        }
        for alias, config in found.items()
    }
