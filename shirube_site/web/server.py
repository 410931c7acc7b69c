"""The web server: its address, its socket and its processes."""

import argparse
import errno
import ipaddress
import socket
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from django.conf import settings
from django.urls import get_resolver
from django.utils.module_loading import import_string

from memory.lib.cores import count_cores
from memory.lib.siblings import MAX_WEB_PROCESSES
from memory.privacy import scrubbing
from shirube_site.runtime.errors import StartupError
from shirube_site.runtime.supervisor import GRACE_SECONDS
from shirube_site.web.balancing import BalancedServer, Loads
from shirube_site.web.request_counts import REQUEST_COUNTS
from shirube_site.web.tenant_shares import ThreadShares
from shirube_site.web.thread_pool import POOL

# How long a thread waits for a busy one to let go of the interpreter. Much less, and many clients slow each other.
SWITCH_SECONDS = 0.002
# Each takes memory of its own, and leaves the others a smaller part of the threads.
MOST_PROCESSES_BY_DEFAULT = 4
WILDCARD_HINT = "Listening on every interface. List the names that other machines use in SHIRUBE_ALLOWED_HOSTS."


@dataclass(frozen=True)
class Listener:
    """The supervisor holds the socket, so that requests wait, rather than fail, while a web process restarts."""

    socket: socket.socket
    host: str

    @property
    def is_wildcard(self) -> bool:
        return ipaddress.ip_address(self.socket.getsockname()[0]).is_unspecified

    @property
    def url_host(self) -> str:
        """The name by which this machine reaches the server."""
        if self.is_wildcard:
            return "[::1]" if self.socket.family == socket.AF_INET6 else "127.0.0.1"
        return f"[{self.host}]" if ":" in self.host else self.host

    @property
    def url(self) -> str:
        return f"http://{self.url_host}:{self.socket.getsockname()[1]}"


def add_web_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="the port to listen on (default: %(default)s)")
    parser.add_argument(
        "--processes",
        type=int,
        metavar="N",
        help="how many processes answer requests "
        f"(default: SHIRUBE_WEB_PROCESSES, or one for each core, up to {MOST_PROCESSES_BY_DEFAULT})",
    )


def count_processes(asked: int | None) -> int:
    """The flag goes before the setting. With 0, the cores decide."""
    source, count = (
        ("SHIRUBE_WEB_PROCESSES", settings.SHIRUBE_WEB_PROCESSES) if asked is None else ("--processes", asked)
    )
    if not 0 <= count <= MAX_WEB_PROCESSES:
        raise StartupError(f"{source} must be from 1 to {MAX_WEB_PROCESSES}, or 0 to go by the cores, not {count}.")
    return count or min(count_cores(), MOST_PROCESSES_BY_DEFAULT)


def listen(host: str, port: int) -> Listener:
    if not 0 <= port <= 65535:
        raise StartupError(f"{port} is not a port. Give --port a number up to 65535.")
    try:
        # IPv4 first: `localhost` often has both kinds of address, on machines where only that one works.
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        return Listener(socket.create_server(address, family=family, backlog=2048), host)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            advice = f"Port {port} is already in use. Stop the program that has it, or choose another with --port."
        elif code == errno.EACCES:
            advice = f"This user may not listen on port {port}. Choose one above 1023 with --port."
        else:
            advice = f"Cannot listen on {host!r}. Give --host an address of this machine, such as 127.0.0.1."
        raise StartupError(advice) from error


def load_web_services(listener: Listener, processes: int) -> dict[str, Callable[[], None]]:
    """Import the application now, so that the children share it and a mistake in it stops the start."""
    if listener.url_host not in settings.ALLOWED_HOSTS:
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, listener.url_host]
    # More processes take no more connections to the database. Each has a whole cache, since each serves everyone.
    POOL.divide_among(processes)
    application = ThreadShares(import_string("shirube_site.asgi.application"))
    get_resolver().check()
    scrubbing.warm_up()
    loads = Loads(processes)

    def run(process: int) -> None:
        sys.setswitchinterval(SWITCH_SECONDS)
        REQUEST_COUNTS.count_as(process)
        server = BalancedServer(
            application,
            listener.socket,
            loads,
            process,
            lifespan="on",
            ws="none",
            access_log=False,  # It would record query strings, which hold user ids.
            log_config=None,
            server_header=False,
            forwarded_allow_ips=settings.SHIRUBE_TRUSTED_PROXIES or None,  # By default, a proxy on this machine.
            # Longer than proxies keep an idle connection, so that none sends a request into one that is closing.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=GRACE_SECONDS - 1,
        )
        server.run(sockets=[])

    return {f"web server {at + 1}" if at else "web server": partial(run, at) for at in range(processes)}
