"""`shirube serve`, from its first start to its death."""

import os
import pwd
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sysconfig
import tempfile
from pathlib import Path

import httpx
import psutil
import pytest

from memory.recall.embedders import fetch_model
from tests.support.server import SHIRUBE, Server, wait_until


@pytest.fixture(scope="module")
def first_start(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("serve"), args=["--demo"], prepared=True) as server:
        yield server, server.output


@pytest.fixture
def server(first_start):
    server, _ = first_start
    return server if server.process.poll() is None else server.start()


@pytest.fixture
def banner(first_start):
    return first_start[1]


def read_row(banner, label):
    return re.search(rf"^  {label}: +(\S+)$", banner, re.MULTILINE)[1]


def send_printed_curl(banner):
    _, url, *options = shlex.split(re.search(r"^  curl .*$", banner, re.MULTILINE)[0])
    pairs = list(zip(options[::2], options[1::2], strict=True))
    headers = dict(value.split(": ") for flag, value in pairs if flag == "-H")
    return httpx.post(url, headers=headers, content=dict(pairs)["-d"], trust_env=False, timeout=60)


def still_running(processes):
    def runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if runs(process)]


def is_ready(server):
    try:
        return httpx.get(f"{server.url}/readyz", trust_env=False).status_code == 200
    except httpx.TransportError:
        return False


def test_the_printed_curl_recalls_the_demo(server, banner):
    response = send_printed_curl(banner)
    assert response.status_code == 200
    assert "(Person) Ada" in response.json()["context"]


def test_the_printed_password_opens_the_console_on_what_the_printed_key_wrote(server, banner):
    key, memory = {"Authorization": f"Bearer {read_row(banner, 'API key')}"}, {"user_id": "quokka", "content": "Tea."}
    httpx.post(f"{server.url}/api/v1/memories", json=memory, headers=key, trust_env=False, timeout=60)
    with httpx.Client(trust_env=False, follow_redirects=True, timeout=60) as browser:
        login = browser.get(read_row(banner, "Console"))
        assert "login" in login.url.path
        form = {"username": read_row(banner, "Username"), "password": read_row(banner, "Password")}
        home = browser.post(login.url, data=form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        assert "quokka" in browser.get(f"{home.url}subjects/").text


def test_a_command_works_beside_the_server_and_leaves_it_running(server):
    headers = {"Authorization": f"Bearer {server.create_tenant('beside')}"}
    memory = {"user_id": "ada", "content": "I prefer sci-fi."}
    response = httpx.post(f"{server.url}/api/v1/memories", json=memory, headers=headers, trust_env=False, timeout=60)
    assert response.status_code == 201
    assert "starting it again" not in server.output


def test_a_second_server_on_the_same_data_is_refused(server):
    result = server.run_command("serve", "--port", "0", check=False)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert "Another `shirube serve`" in line


def test_children_that_die_are_started_again(server, banner):
    supervisor = psutil.Process(server.process.pid)
    before = server.descendants()
    for child in supervisor.children():
        child.kill()
    wait_until(lambda: not still_running(before), "the children's own children to end")
    wait_until(lambda: is_ready(server), "the server to recover")
    assert send_printed_curl(banner).status_code == 200
    for name in ("embedded database", "web server", "extract worker"):
        assert re.search(f"The {name} .*; starting it again", server.output)


def test_kill_9_leaves_nothing_running_and_the_next_start_has_the_data(server, banner):
    descendants = server.descendants()
    assert "postgres" in {process.name() for process in still_running(descendants)}
    server.kill()
    wait_until(lambda: not still_running(descendants), lambda: f"{still_running(descendants)} to end")

    server.start()
    assert "(Person) Ada" in send_printed_curl(banner).json()["context"]
    assert "Password:" not in server.output
    assert "changepassword admin" in server.output


def assert_stops_everything(server, signum):
    descendants, said = server.descendants(), server.output
    assert "postgres" in {process.name() for process in still_running(descendants)}
    os.killpg(server.process.pid, signum)
    assert server.process.wait(60) == 0
    wait_until(lambda: not still_running(descendants), lambda: f"{still_running(descendants)} to end")
    assert server.output == said
    assert (server.data_dir / "postgres" / "server.log").read_text().endswith("database system is shut down\n")


def test_ctrl_c_stops_everything(server):
    assert_stops_everything(server, signal.SIGINT)


def test_ctrl_c_during_the_download_stops_quietly(server, tmp_path):
    server.stop()
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        silent_hub.settimeout(120)
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{silent_hub.getsockname()[1]}", "XDG_CACHE_HOME": str(tmp_path)}
        command = [*SHIRUBE, "serve", "--port", "0"]
        starting = subprocess.Popen(command, env=server.env | hub, stderr=subprocess.PIPE, text=True)
        with silent_hub.accept()[0]:
            starting.send_signal(signal.SIGINT)
            assert starting.communicate(timeout=60)[1] == ""
    assert starting.returncode == 0
    assert list((tmp_path / "shirube" / "models").iterdir()) == []
    assert not (server.data_dir / "postgres" / "data" / "postmaster.pid").exists()


@pytest.fixture
def ordinary_server(tmp_path):
    """A server with no data yet, and not run as root."""
    if os.geteuid() != 0:
        yield Server(tmp_path)
        return
    nobody = pwd.getpwnam("nobody")
    path = os.pathsep.join([sysconfig.get_path("purelib"), str(Path(SHIRUBE[1]).parent)])
    # Root's own interpreter is often in a directory that only root can enter.
    python = shutil.which(f"python{sysconfig.get_python_version()}", path=os.defpath) or SHIRUBE[0]
    command = ["setpriv", f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups", python]
    probe = subprocess.run([*command, "-c", "import shirube_site, numpy"], env={"PYTHONPATH": path}, cwd="/")
    if probe.returncode != 0:
        pytest.skip("an ordinary user cannot read this checkout or its Python")

    with tempfile.TemporaryDirectory() as home:
        model = fetch_model("english", progress=False)
        shutil.copytree(model, Path(home, "shirube", "models", model.name))
        for item in [Path(home), *Path(home).rglob("*")]:
            os.chown(item, nobody.pw_uid, nobody.pw_gid)
        env = {"HOME": home, "XDG_CACHE_HOME": home, "PYTHONPATH": path}
        yield Server(home, env=env, command=[*command, SHIRUBE[1]])


def test_an_ordinary_user_starts_from_nothing_and_sigterm_stops_everything(ordinary_server):
    with ordinary_server as server:
        assert psutil.Process(server.process.pid).username() != "root"
        assert send_printed_curl(server.output).status_code == 201
        assert_stops_everything(server, signal.SIGTERM)
