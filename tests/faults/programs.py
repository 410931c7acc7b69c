"""The servers around Shirube, each on loopback with its files in a scratch folder."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from psycopg import pq

from shirube_site.runtime.postgres_programs import server_binary
from shirube_site.runtime.processes import end_with_parent
from tests.support.server import free_port, wait_until

# Names a directory with `initdb` and `postgres`, of a build that has pgvector. By default, the bundled one is used.
POSTGRES_BIN = "TEST_POSTGRES_BIN"


class MissingProgram(Exception):
    pass


def find_program(name):
    if path := shutil.which(name) or shutil.which(name, path="/usr/sbin:/usr/local/sbin"):
        return path
    raise MissingProgram(f"This needs {name} on the PATH.")


def is_alive(process):
    try:
        # A process is a zombie once its first thread has ended, while the others may still hold its sockets.
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.NoSuchProcess:
        return False


def send_signal(processes, signum):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(signum)


class Program:
    """A server that can be killed and started again on the same port. It dies with the thread that started it."""

    env = {"LC_ALL": "C", "TZ": "UTC"}
    # These servers refuse to run as root.
    drops_root = True

    def __init__(self, directory):
        self.directory = Path(directory)
        self.directory.mkdir(mode=0o700)
        self.port = free_port()
        self.process = None
        self.account = {}
        if os.geteuid() == 0 and self.drops_root:
            nobody = pwd.getpwnam("nobody")
            self.account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.directory, nobody.pw_uid, nobody.pw_gid)

    @property
    def output(self):
        return (self.directory / "output.log").read_text(errors="replace")

    def write(self, name, text):
        path = self.directory / name
        path.write_text(text)
        path.chmod(0o644)
        return path

    def spawn(self, command):
        parent = os.getpid()
        with (self.directory / "output.log").open("ab") as log:
            return subprocess.Popen(
                command,
                cwd=self.directory,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=lambda: end_with_parent(parent, signal.SIGKILL),
                **self.account,
            )

    def make_certificate(self):
        """A self-signed one for 127.0.0.1, and its key."""
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -days 1"
        names = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
        assert self.spawn([find_program("openssl"), *request.split(), *names.split()]).wait() == 0, self.output
        return self.directory / "cert.pem", self.directory / "key.pem"

    def launch(self):
        self.process = self.spawn(self.command)
        return self

    def start(self):
        return self.launch().wait_until_up()

    def wait_until_up(self):
        wait_until(lambda: self.process.poll() is not None or self.answers(), lambda: f"a server:\n{self.output}")
        assert self.process.poll() is None, self.output
        return self

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def family(self):
        root = psutil.Process(self.process.pid)
        return [root, *root.children(recursive=True)]

    def kill(self):
        """`kill -9` of the server and all of its processes."""
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGSTOP)  # So that it starts no more of them.
            family = self.family()
            send_signal(family, signal.SIGKILL)
            self.process.wait()
            wait_until(lambda: not any(map(is_alive, family)), "the processes to end")

    @contextmanager
    def frozen(self):
        """Connections stay open and nothing answers, as when a host hangs or the network drops every packet."""
        self.process.send_signal(signal.SIGSTOP)
        family = self.family()
        send_signal(family, signal.SIGSTOP)
        try:
            yield
        finally:
            send_signal(family, signal.SIGCONT)

    @contextmanager
    def killed(self):
        self.kill()
        try:
            yield
        finally:
            self.start()


class Postgres(Program):
    def __init__(self, directory, programs=None):
        super().__init__(directory)
        self.passwords = {role: secrets.token_hex(8) for role in ("admin", "app")}
        folder = programs or os.environ.get(POSTGRES_BIN)
        initdb, postgres = (Path(folder, name) if folder else server_binary(name) for name in ("initdb", "postgres"))
        password = self.write("password", self.passwords["admin"])
        options = ["-U", "admin", f"--pwfile={password}", "--auth=scram-sha-256", "--encoding=UTF8", "--no-sync"]
        assert self.spawn([initdb, "-D", "data", *options]).wait() == 0, self.output
        self.command = [postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-N", "200"]

    def url(self, role, port=None):
        return f"postgres://{role}:{self.passwords[role]}@127.0.0.1:{port or self.port}/shirube"

    def answers(self):
        return pq.PGconn.ping(self.url("admin").encode()) == pq.Ping.OK

    @contextmanager
    def stopped(self):
        """A fast shutdown, which says goodbye to every client."""
        self.process.send_signal(signal.SIGINT)
        self.process.wait(120)
        try:
            yield
        finally:
            self.start()


class Redis(Program):
    def __init__(self, directory):
        super().__init__(directory)
        self.command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.url = f"redis://127.0.0.1:{self.port}/0"


class PgBouncer(Program):
    def __init__(self, directory, postgres):
        super().__init__(directory)
        self.write("users", "".join(f'"{role}" "{password}"\n' for role, password in postgres.passwords.items()))
        settings = f"""
[databases]
* = host=127.0.0.1 port={postgres.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {self.port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
max_client_conn = 300
server_login_retry = 1
; Hands each transaction to another session, so that whatever leans on a session's state breaks at once.
server_round_robin = 1
"""
        self.command = [find_program("pgbouncer"), self.write("pgbouncer.ini", settings)]


class Nginx(Program):
    """Ends TLS with a self-signed certificate, and has the `location` block of docs/operations.md."""

    def __init__(self, directory):
        super().__init__(directory)
        self.url = f"https://127.0.0.1:{self.port}"
        self.certificate, _ = self.make_certificate()
        self.command = [find_program("nginx"), "-p", self.directory, "-c", "nginx.conf", "-e", "stderr"]

    def forward_to(self, ports):
        manual = (Path(__file__).parents[2] / "docs" / "operations.md").read_text()
        location = manual[manual.index("location / {") :].partition("}")[0] + "}"
        scratch = " ".join(f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        servers = " ".join(f"server 127.0.0.1:{port};" for port in ports)
        self.write(
            "nginx.conf",
            f"""
            daemon off; master_process off; pid nginx.pid; events {{}}
            http {{
                access_log off; {scratch}
                upstream shirube {{ {servers} }}
                server {{
                    listen 127.0.0.1:{self.port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
                    {location}
                }}
            }}
            """,
        )
        return self
