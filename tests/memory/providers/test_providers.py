import io
import re
import uuid

import pytest
from django.db import connections

from memory.lib.errors import Invalid
from memory.models import Provider, Tenant
from memory.providers.named import add_provider, remove_provider
from shirube_site.management.commands.provider import Command
from tests.memory.recall.embedding_service import DOWN
from tests.shirube_site.agents.test_runs import define, run
from tests.support.console import Staff
from tests.support.database import tables_holding
from tests.support.model_server import ModelServer, Reply, completion, listing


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
    fields = {"name": "local", "base_url": other.url, "api_key": key, "chat_model": "large", "is_default": "true"}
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


def shirube(*args, errors=None):
    command = Command(stdout=(output := io.StringIO()), stderr=errors)
    command.run(**vars(command.create_parser("shirube", "provider").parse_args(args)))
    return output.getvalue()


def test_the_command_takes_the_key_from_standard_input(other, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{uuid.uuid4().hex}\n"))
    assert shirube("add", "local", "--url", f"{other.url}/", "--key-stdin", "--default") == "Saved local.\n"
    assert shirube("list") == f"local\t{other.url}\t-\thas a key\tdefault\n"
    assert "No provider is the default" in shirube("change", "local", "--model", "tiny", "--no-default", "--no-key")
    assert shirube("list") == f"local\t{other.url}\ttiny\tno key\n"
    shirube("remove", "local")
    assert shirube("list") == ""


def list_defaults():
    return list(Provider.objects.filter(is_default=True).values_list("name", flat=True))


def test_the_first_provider_in_the_console_becomes_the_default(api, other):
    administrator, ticked = Staff(api, "administrator"), 'name="is_default" value="true" checked'
    assert ticked in administrator.read("providers")
    for name in ("first", "second"):
        administrator.do("add_provider", name=name, base_url=other.url, chat_model="tiny")
    assert list_defaults() == ["first"]
    assert ticked not in re.search(r'id="new-provider".*?</dialog>', administrator.read("providers"), re.S)[0]


def test_a_script_that_adds_a_provider_for_one_agent_does_not_send_it_everyones_text(other):
    assert "--default" in shirube("add", "first", "--url", other.url, "--model", "tiny")
    assert list_defaults() == []


def test_another_provider_never_gets_openais_model_silently(api, other, monkeypatch):
    administrator = Staff(api, "administrator")
    assert list(administrator.attempt("add_provider", name="a", base_url=other.url).json()["fields"]) == ["chat_model"]
    shirube("add", "b", "--url", other.url, errors=(errors := io.StringIO()))
    assert "will be asked for OpenAI's" in errors.getvalue()
    assert "This is OpenAI's model" in administrator.read("providers")
    monkeypatch.setenv("SHIRUBE_CHAT_MODEL", "chosen")
    assert "This is OpenAI's model" not in administrator.read("providers")


def test_the_form_suggests_a_small_chat_model_from_the_providers_own_list(api, other):
    administrator = Staff(api, "administrator")
    assert "no list of models" in administrator.do("provider_models", base_url=other.url)["problem"]
    other.models = listing("embed-small", "gemini-pro", "gemini-flash", old_small="2031-01-14")
    assert administrator.do("provider_models", base_url=other.url)["models"] == ["gemini-flash", "gemini-pro"]

    add_provider(by="test", name="local", base_url=other.url, api_key="stored")
    other.authorizations.clear()
    administrator.do("provider_models", stored="local", base_url=other.url)
    assert administrator.attempt("provider_models", stored="local", base_url=f"{other.url}/x").status_code == 400
    assert other.authorizations == ["Bearer stored"]


def test_a_provider_that_was_changed_meanwhile_is_not_overwritten(api, other):
    administrator = Staff(api, "administrator")
    provider = add_provider(by="test", name="local", base_url=other.url, chat_model="tiny")
    seen = administrator.seen("providers")
    administrator.do("change_provider", provider.id, chat_model="large", seen=seen)
    assert administrator.attempt("change_provider", provider.id, chat_model="tiny", seen=seen).status_code == 409
    assert Provider.objects.get().chat_model == "large"


def test_the_test_button_makes_real_calls_outside_a_transaction(api, other):
    administrator, web, in_transaction = Staff(api, "administrator"), connections["default"], []
    provider = add_provider(by="test", name="local", base_url=other.url, chat_model="tiny")
    other.default = lambda request: in_transaction.append(web.in_atomic_block) or completion('{"word": "OK"}')
    administrator.do("test_provider", provider.id)
    said = "local: tiny answers. It accepts the tools that agents offer. It gives the JSON that extraction needs."
    assert said in administrator.read("providers")
    assert ([request["model"] for request in other.requests], in_transaction) == (["tiny"] * 3, [False] * 3)
    assert api.get("/usage")["results"] == []

    other.default = lambda request: Reply({}, 400) if "tools" in request else completion("OK")
    other.models = listing(tiny="2031-01-14")
    administrator.do("test_provider", provider.id)
    page = administrator.read("providers")
    assert all(text in page for text in ("tools will fail", "extraction will fail", "shuts tiny down on 2031-01-14"))


def test_the_environments_provider_is_tested_with_its_embeddings_and_the_key_is_not_shown(api, model_server, settings):
    administrator, key = Staff(api, "administrator"), uuid.uuid4().hex
    settings.OPENAI_API_KEY = key
    Tenant.objects.filter(id=api.tenant.id).update(embedding_model="openai")
    model_server.replies += [Reply({"error": {"message": f"Wrong key: {key}"}}, 401), DOWN]
    administrator.do("test_environment")
    page = administrator.read("providers")
    assert "The provider refused the key" in page and "fail. The provider is failing or overloaded" in page
    assert (model_server.authorizations, key in page) == ([f"Bearer {key}"] * 2, False)


def test_removal_first_lists_what_will_break_in_every_tenant(api, outsider, other, settings):
    provider = add_provider(by="test", name="local", base_url=other.url, chat_model="tiny", is_default=True)
    add_provider(by="test", name="spare", base_url=other.url, chat_model="tiny")
    for name, chosen in (("named", "local"), ("plain", ""), ("apart", "spare")):
        api.post("/agents", name=name, instructions="", provider=chosen)
    outsider.patch("/graph/settings", llm_extraction=True)
    Tenant.objects.filter(id=outsider.tenant.id).update(embedding_model="openai")
    page = Staff(api, "administrator").read("provider_removal", provider.id)
    breaks = ["named will fail", "plain will only list", "LLM extraction will fall back", "Embeddings will stop"]
    for said in (page, shirube("remove", "local", "--dry-run")):
        assert all(text in said for text in (*breaks, f"In the tenant {outsider.tenant.name}"))
        assert "agent apart" not in said
    assert shirube("remove", "spare").splitlines()[1:] == [
        "  The agent apart will fail until it is given another provider.",
        "Removed spare.",
    ]

    settings.OPENAI_BASE_URL = other.url
    said = shirube("remove", "local")
    assert (said.count("the provider in the environment instead"), "Embeddings" in said) == (2, False)
