import io
import uuid

import pytest

from memory.lib.errors import Invalid
from memory.models import Provider
from memory.providers.named import add_provider, remove_provider
from shirube_site.management.commands.provider import Command
from tests.shirube_site.agents.test_runs import define, run
from tests.support.console import Staff
from tests.support.database import tables_holding
from tests.support.model_server import ModelServer


@pytest.fixture
def other(api):
    with ModelServer() as server:
        yield server
    Provider.objects.all().delete()


def test_an_agent_uses_the_provider_that_it_names_and_no_other(api, model_server, other):
    key = uuid.uuid4().hex
    add_provider(by="test", name="local", base_url=other.url, api_key=key, chat_model="tiny")
    assert "local" in api.request("POST", "/agents", {"name": "a", "instructions": "", "provider": other.url}).text
    assert define(api, provider="local")["provider"] == "local"

    assert api.get(f"/runs/{run(api, 'Hello').json()['id']}")["provider"] == "local"
    assert (other.requests[0]["model"], other.authorizations) == ("tiny", [f"Bearer {key}"])
    assert tables_holding(key) == set()

    remove_provider(by="test", name="local")
    assert run(api, "Hello").json()["error"]["code"] == "provider_missing"
    assert "Provider removed" in Staff(api).read("agents")
    assert model_server.requests == []
    api.patch("/agents/helper", provider="")
    run(api, "Hello")
    assert len(model_server.requests) == 1


def test_the_default_provider_serves_runs_and_extraction(api, other):
    define(api)
    add_provider(by="test", name="local", base_url=other.url, chat_model="tiny", is_default=True)
    api.patch("/graph/settings", llm_extraction=True)
    run(api, "Hello")
    api.say("I use Rust.")
    asked = {(request["model"], "response_format" in request) for request in other.requests}
    assert asked == {("tiny", False), ("tiny", True)}
    api.patch("/graph/settings", llm_model="large")
    api.say("I use Go.")
    assert other.requests[-1]["model"] == "large"


def test_only_the_administrator_sets_one_up_and_the_key_is_never_shown(api, other):
    key, administrator = uuid.uuid4().hex, Staff(api, "administrator")
    fields = {"name": "local", "base_url": other.url, "api_key": key, "is_default": "true"}
    assert Staff(api, "owner").attempt("add_provider", **fields).status_code == 403
    administrator.do("add_provider", **fields | {"name": "first"})
    administrator.do("add_provider", **fields)
    assert administrator.attempt("add_provider", **fields).status_code == 409
    provider = Provider.objects.get(is_default=True)
    page = administrator.read("providers")
    assert provider.name == "local" and other.url in page
    assert key not in page and provider.sealed_key not in page

    moved = administrator.attempt("change_provider", provider.id, base_url=f"{other.url}/elsewhere", api_key="")
    assert "not sent to a new address" in moved.json()["error"]
    administrator.do("change_provider", provider.id, base_url=other.url, api_key="", chat_model="tiny")
    define(api)
    run(api, "Hello")
    administrator.do("change_provider", provider.id, api_key="", remove_key="true")
    run(api, "Hello")
    assert other.authorizations == [f"Bearer {key}", "Bearer none"]
    administrator.do("remove_provider", provider.id)
    assert run(api, "Hello").json()["model"] == "recall-only"


def test_what_cannot_be_a_provider_is_refused_by_name(other):
    urls = ["", "localhost:9", "ftp://127.0.0.1", "http://[", "http://127.0.0.1:x", "http://me:pw@127.0.0.1"]
    urls += ["http://127.0.0.1?key=1", "http://127.0.0.1/a b", "http://127.0.0.1/v1/chat/completions"]
    for field, value in [*(("base_url", url) for url in urls), ("name", "a b"), ("api_key", "é"), ("chat_model", "\0")]:
        with pytest.raises(Invalid, match=f"^{field}: "):
            add_provider(by="test", **{"name": "local", "base_url": other.url} | {field: value})
    assert not Provider.objects.exists()


def test_the_command_takes_the_key_from_standard_input(other, monkeypatch):
    def shirube(*args):
        command = Command(stdout=(output := io.StringIO()))
        command.run(**vars(command.create_parser("shirube", "provider").parse_args(args)))
        return output.getvalue()

    monkeypatch.setattr("sys.stdin", io.StringIO(f"{uuid.uuid4().hex}\n"))
    assert shirube("add", "local", "--url", f"{other.url}/", "--key-stdin", "--default") == "Saved local.\n"
    assert shirube("list") == f"local\t{other.url}\t-\thas a key\tdefault\n"
    assert "No provider is the default" in shirube("change", "local", "--model", "tiny", "--no-default", "--no-key")
    assert shirube("list") == f"local\t{other.url}\ttiny\tno key\n"
    shirube("remove", "local")
    assert shirube("list") == ""
