"""Request options, and what else a provider is sent."""

import uuid

import pytest
from django.core.exceptions import ImproperlyConfigured

from memory.lib.errors import Invalid, ProviderFailed
from memory.models import Provider
from memory.providers.checks import ask_model, list_models
from memory.providers.embeddings import request_vectors
from memory.providers.named import add_provider
from memory.providers.options import read_environment_options
from memory.providers.services import find_service
from tests.memory.providers.test_dialects import chat
from tests.memory.providers.test_providers import other as other
from tests.memory.providers.test_providers import shirube
from tests.shirube_site.agents.test_runs import define, run
from tests.support.console import Staff


def options_of(request):
    return {name: value for name, value in request.items() if name not in ("model", "messages", "response_format")}


def test_an_agents_options_go_over_the_providers_and_a_callers_over_both(api, other):
    routing = {"provider": {"zdr": True}}
    chosen = {"temperature": 1, "top_p": 0.5, "seed": 7, "max_tokens": 100, "parallel_tool_calls": False}
    add_provider(by="test", name="local", base_url=other.url, options=chosen | routing, is_default=True)
    own = {"temperature": 0, "top_p": None, "max_completion_tokens": 8192, "thinking": {"budget_tokens": 16000}}
    assert define(api, options=own)["options"] == own
    callers = {"thinking": {"type": "disabled"}, "reasoning": {"effort": "low"}, "max_completion_tokens": 5}
    callers |= {"chat_template_kwargs": {"enable_thinking": False}}
    run(api, "Hello")
    chat(api, "Hello", **callers)
    api.patch("/agents/helper", options={})
    run(api, "Hello")
    api.patch("/graph/settings", llm_extraction=True)
    api.say("I use Rust.")
    assert list(map(options_of, other.requests)) == [
        routing | {"temperature": 0, "seed": 7, "max_tokens": 8192, "thinking": own["thinking"]},
        routing | {"temperature": 0, "seed": 7} | callers,
        routing | {"temperature": 1, "top_p": 0.5, "seed": 7, "max_tokens": 100},
        routing | {"temperature": 1, "top_p": 0.5, "seed": 7, "max_tokens": 4096},
    ]


def test_a_tenant_cannot_set_an_address_a_key_or_what_shirube_owns(api, model_server):
    define(api)
    for options, said in [
        ({"api_base": model_server.url}, "administrator can set api_base"),
        ({"extra_body": {}}, "cannot set 'extra_body'"),
        ({"provider": None}, "cannot set 'provider'"),
        ({"reasoning": [{"api_key": "a"}]}, "administrator can set api_key"),
        ({"chat_template_kwargs": {"chat_template": "Hi"}}, "administrator can set chat_template"),
        ({"model": "large", "tools": []}, "Leave out model, tools"),
        ({"stop": ["ines@example.org"]}, "personal identifier"),
        ({"stop": "a" * 4096}, "4 KiB"),
        ({"stop": "\0"}, "JSON object"),
        ({"stop": "\ud83d"}, "JSON object"),
        ([], "JSON object"),
    ]:
        error = api.request("PATCH", "/agents/helper", {"options": options}).json()["error"]
        assert said in error["fields"]["options"][0]
    assert (
        chat(api, "Hello", chat_template_kwargs={"tokenize": True}).json()["error"]["param"] == "chat_template_kwargs"
    )
    assert (api.get("/agents/helper")["options"], model_server.requests) == ({}, [])


def test_the_command_and_the_environment_take_json(other):
    shirube("add", "local", "--url", other.url, "--options", '{"top_k": 4}')
    shirube("change", "local", "--model", "tiny")
    assert shirube("list").endswith('\t{"top_k": 4}\n')
    for text in ("{top_k: 4}", '{"top_p": NaN}', '{"stream": true}'):
        with pytest.raises(Invalid, match=r"^options: "):
            shirube("change", "local", "--options", text)
        with pytest.raises(ImproperlyConfigured, match="SHIRUBE_CHAT_OPTIONS"):
            read_environment_options(text)
    shirube("change", "local", "--options", "{}")
    assert Provider.objects.get().options == read_environment_options("") == {}


def test_the_consoles_forms_show_and_save_options(api, other):
    staff, typed, shown = (
        Staff(api, "administrator"),
        '{"stop":\r\n"<b>"}',
        "{&quot;stop&quot;: &quot;&lt;b&gt;&quot;}<",
    )
    staff.do("add_provider", name="local", base_url=other.url, chat_model="tiny", options=typed)
    staff.do("create_agent", name="helper", instructions="", options=typed)
    provider, agent = Provider.objects.get().id, api.get("/agents/helper")["id"]
    assert f"{shown}/textarea>" in staff.read("providers") and f"{shown}/textarea>" in staff.read("agent", agent)
    for action, row in (("change_provider", provider), ("change_agent", agent)):
        assert list(staff.attempt(action, row, options="{").json()["fields"]) == ["options"]
        staff.do(action, row, options="")
    assert Provider.objects.get().options == api.get("/agents/helper")["options"] == {}


def test_openais_variables_reach_only_the_environments_provider(api, model_server, other, monkeypatch):
    secret = uuid.uuid4().hex
    for name in ("ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{name}", secret)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gate: {secret}\nauthorization: Bearer {secret}")
    add_provider(by="test", name="local", base_url=other.url, api_key="own")
    define(api)
    for name in ("", "local"):
        api.patch("/agents/helper", provider=name)
        run(api, "Hello")
        ask_model(service := find_service(name))
        for call in (list_models, lambda service: request_vectors(service, ["OK"], 30)):
            with pytest.raises(ProviderFailed):
                call(service)
    assert [str(headers).count(secret) for headers in model_server.headers] == [4] * 4
    assert (secret in str(other.headers), other.authorizations) == (False, ["Bearer own"] * 4)
