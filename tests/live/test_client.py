import asyncio
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from shirube_client import AsyncShirube, InvalidRequest, NotFound, Shirube, Unauthorized, types

README = Path(__file__).parents[2] / "client" / "README.md"


@pytest.fixture(scope="module")
def key(server):
    return server.create_tenant("client")


@pytest.fixture(scope="module")
def shirube(server, key):
    with Shirube(server.url, key, timeout=120) as client:
        yield client


def typed(kind, answer):
    """The answer, once it is seen to have the fields that its type promises."""
    assert kind.__required_keys__ <= answer.keys()
    return answer


def test_the_readmes_example_runs(server, key, monkeypatch, capsys):
    monkeypatch.setenv("SHIRUBE_URL", server.url)
    monkeypatch.setenv("SHIRUBE_API_KEY", key)
    [example] = re.findall(r"```python\n(.*?)```", README.read_text(), re.DOTALL)
    exec(example, {})
    assert "short answers" in capsys.readouterr().out


def test_memories(shirube):
    user, then = {"user_id": "memories"}, datetime(2024, 5, 1, tzinfo=UTC)
    first = typed(types.SavedMemory, shirube.memories.add("I drink tea.", created_at=then, metadata={"a": 1}, **user))
    for content in ("I ride a bicycle.", "I grow basil."):
        shirube.memories.add(content, wait=True, **user)
    assert len(list(shirube.memories.list(page_size=2, **user))) == 3
    assert [found["id"] for found in shirube.memories.list(metadata={"a": 1}, since=then, **user)] == [first["id"]]

    shirube.memories.update(first["id"], content="I drink coffee.", wait=True)
    assert len([typed(types.MemoryVersion, version) for version in shirube.memories.history(first["id"])]) == 2
    (hit,) = typed(types.SearchResults, shirube.search("coffee", limit=1, **user))["results"]
    assert typed(types.Hit, hit)["content"] == typed(types.Memory, shirube.memories.get(first["id"]))["content"]

    shirube.memories.delete(first["id"])
    with pytest.raises(NotFound):
        shirube.memories.get(first["id"])

    shirube.memories.add("I went out.", type="episodic", **user)
    with pytest.raises(ValueError, match="agent_id is None"):
        shirube.memories.delete_all(agent_id=None, **user)
    assert shirube.memories.delete_all(type="episodic", **user) == {"deleted": 1}
    assert shirube.memories.delete_all(**user) == {"deleted": 2}


def test_documents(shirube):
    documents, user = shirube.documents, {"user_id": "documents"}
    saved = typed(types.SavedDocument, documents.add("a/b.md", "# Kiln\nOwner: Ines Rocha", wait=True, **user))
    assert saved["status"] == "done"
    assert [typed(types.Document, found)["id"] for found in documents.list(name="a/b.md", **user)] == [saved["id"]]
    (section,) = typed(types.WholeDocument, documents.get(saved["id"]))["sections"]
    assert shirube.memories.get(section["id"])["document_id"] == saved["id"]
    documents.delete(saved["id"])
    assert list(documents.list(**user)) == []


def test_sessions_whatever_their_ids(shirube):
    user, names = {"user_id": "sessions"}, ["a", "a/", "..", "é ?#%2F/b"]
    sent = [typed(types.AddedMessages, shirube.messages.add(f"In {name}", session_id=name, **user)) for name in names]
    assert typed(types.Job, shirube.jobs.get(sent[0]["job_id"]))["id"] == sent[0]["job_id"]
    for name in names[1:]:
        assert [typed(types.Message, turn)["content"] for turn in shirube.sessions.messages(name, **user)] == [
            f"In {name}"
        ]
        assert not typed(types.Session, shirube.sessions.end(name, **user))["active"]
        shirube.sessions.delete(name, **user)
    assert [session["id"] for session in shirube.sessions.list(**user)] == ["a"]
    assert [turn["content"] for turn in shirube.sessions.messages("a", **user)] == ["In a"]
    shirube.messages.delete(sent[0]["message_ids"][0])
    assert list(shirube.sessions.messages("a", **user)) == []


def test_a_repeated_key_stores_once(shirube):
    first, second = (shirube.messages.add("Hello", user_id="once", idempotency_key="k") for _ in range(2))
    assert first["message_ids"] == second["message_ids"]


def test_the_graph(shirube):
    graph, user = shirube.graph, {"user_id": "graph"}
    edge, twin = (
        graph.add_fact(("Person", "@user"), "WORKS_ON", ("Project", name), **user) for name in ("Kite", "Oak")
    )
    assert typed(types.Edge, graph.update_edge(edge["id"], pinned=True))["pinned"]
    graph.update_node(edge["to"], name="Heron")
    assert typed(types.Node, graph.merge_node(twin["to"], into=edge["to"]))["name"] == "Heron"
    typed(types.Flush, graph.flush())
    graph.update_settings(llm_instructions="Keep no pets.")
    assert graph.get_settings()["llm_instructions"] == "Keep no pets."
    (found,) = typed(types.Graph, graph.query(from_="@user", to="Heron", **user))["edges"]
    assert graph.get_node(graph.get_edge(found["id"])["to"])["name"] == "Heron"
    (fact,) = typed(types.Context, shirube.context("What do I work on?", **user))["facts"]
    assert typed(types.Fact, fact)["to"]["name"] == "Heron"
    assert graph.import_(graph.export(**user), user_id="copy")["problems"] == {}
    assert "Heron" in [node["name"] for node in graph.get(user_id="copy")["nodes"]]

    graph.delete_edge(found["id"])
    assert graph.get(**user)["edges"] == []
    graph.delete_node(graph.add_fact(("Person", "@user"), "USES", ("Technology", "Go"), **user)["to"])
    assert (graph.pause()["paused"], graph.stats()["paused"], graph.resume()["paused"]) == (True, True, False)
    assert "removed" in graph.reset(confirm="client")


def test_agents_and_runs(server, key, shirube):
    user = {"user_id": "runs"}
    shirube.memories.add("I keep bees.", wait=True, **user)
    typed(types.Agent, shirube.agents.create("old", "Be brief."))
    shirube.agents.update("old", name="bee keeper.1", memory=True)
    name = shirube.agents.get("bee keeper.1")["name"]

    run = typed(types.Run, shirube.agents.run(name, "Do I keep bees?", **user))
    *deltas, done = shirube.agents.stream(name, "Do I keep bees?", **user)

    assert "I keep bees." in run["output"]
    assert "".join(delta["text"] for delta in deltas) == done["run"]["output"] != ""
    assert [typed(types.RunSummary, one)["streamed"] for one in shirube.runs.list(**user)] == [True, False]
    assert typed(types.RunRecord, shirube.runs.get(run["id"]))["prompt"] == "Do I keep bees?"
    unstored = typed(types.Run, shirube.agents.run(name, "Do I keep bees?", store=False, **user))
    assert (unstored["job_id"], shirube.runs.get(unstored["id"])["prompt"]) == (None, "")
    shirube.agents.delete(name)
    assert name not in [agent["name"] for agent in shirube.agents.list()]
    with pytest.raises(NotFound):
        next(shirube.agents.stream(name, "Hello", **user))


def test_responses(shirube):
    user = {"user": "responses"}
    shirube.memories.add("I keep hens.", user_id="responses", wait=True)
    shirube.agents.create("farmer", "Be brief.", memory=True)

    first = shirube.responses.create("farmer", "Do I keep hens?", **user)
    *events, last = shirube.responses.stream("farmer", "Hens, you said?", previous_response_id=first["id"], **user)

    text = "".join(event["delta"] for event in events if event["type"] == "response.output_text.delta")
    assert "I keep hens." in text == last["response"]["output"][0]["content"][0]["text"]
    assert last["response"]["shirube"]["session_id"] == first["shirube"]["session_id"]
    assert shirube.responses.create("farmer", "A title?", remember=False, **user)["shirube"]["job_id"] is None
    with pytest.raises(InvalidRequest, match="web_search"):
        shirube.responses.create("farmer", "Hello", tools=[{"type": "web_search"}], **user)


def test_privacy(shirube):
    users, requests, address = shirube.users, shirube.privacy_requests, "leaving@example.org"
    assert typed(types.ScrubbedText, shirube.scrub(address))["text"] == "<EMAIL_ADDRESS>"
    shirube.memories.add("I sail.", user_id="visitor", wait=True)
    typed(types.MergedUser, users.merge("visitor", into="leaving"))
    shirube.graph.flush()  # Or the workers could change the counts between two reads.
    typed(types.User, users.register_identifiers("leaving", [address]))
    assert users.lookup(address)["results"] == [{"user_id": "leaving", "match": "registered"}]
    assert users.hold("leaving")["legal_hold_since"] and not users.hold("leaving", held=False)["legal_hold_since"]
    assert typed(types.Preview, users.preview("leaving"))["counts"] == users.export("leaving")["counts"]

    opened = typed(types.PrivacyRequest, requests.create("access", identifier=address))["id"]
    assert requests.update(opened, law="gdpr")["due_on"] < requests.extend(opened, reason="Busy")["due_on"]
    assert requests.verify(opened, user_ids=["leaving"])["user_ids"] == ["leaving"]
    assert requests.preview(opened)["counts"]["memories"] == requests.export(opened)["counts"]["memories"] == 1
    requests.approve(opened)
    assert requests.run(opened, accept_changes=True)["status"] == requests.get(opened)["status"] == "completed"
    reference = typed(types.Receipt, requests.receipt(opened))["reference"]
    assert requests.public_key().startswith("-----BEGIN PUBLIC KEY-----")
    assert [each["id"] for each in requests.list(reference=reference)] == [opened]
    requests.deny(requests.create("erasure", user_id="leaving")["id"], reason_code="identity_not_shown")
    requests.cancel(requests.create("erasure", user_id="leaving")["id"])
    assert len(list(requests.list(kind="erasure"))) == 2

    assert typed(types.Receipt, users.forget("leaving"))["erased"]["memories"] == 1
    assert "leaving" not in [user["user_id"] for user in users.list()]
    assert typed(types.AuditEvent, next(shirube.audit.list(action="user_forgotten")))


def test_errors_name_their_cause(server, shirube):
    with pytest.raises(InvalidRequest) as raised:
        shirube.search("tea", user_id="ada", limt=3)
    assert list(raised.value.fields) == ["limt"]
    assert raised.value.request_id

    async def knock():
        async with AsyncShirube(server.url, "wrong") as stranger:
            await stranger.request("GET", "/settings")

    with pytest.raises(Unauthorized):
        asyncio.run(knock())
