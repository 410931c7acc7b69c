"""Makes the upgrade fixture: a backup by a released version, and what that version's API answered. All is invented.

Run it in a checkout of the release, never in this one. Keep the old files, and add new ones beside them:

    mkdir /tmp/release && git archive 6d0e457 | tar -x -C /tmp/release
    PYTHONPATH=/tmp/release .venv/bin/python path/to/make_fixture.py path/to/first
"""

import gzip
import hashlib
import json
import os
import re
import sys
import tempfile
from pathlib import Path

PHRASE = "the upgrade fixture protects nothing"


def derive(purpose):
    return hashlib.sha256(f"{PHRASE}/{purpose}".encode()).hexdigest()


def derive_api_key(tenant):
    return f"shb_{derive(tenant)}"


def create_tenant(name, language):
    from memory.models import ApiKey
    from tests.support.api import Api

    api = Api.for_new_tenant(name, language)
    api.key = derive_api_key(name)
    secret_hash = hashlib.sha256(api.key.encode()).hexdigest()
    ApiKey.across_tenants.filter(tenant=api.tenant).update(prefix="fixture", secret_hash=secret_hash)
    # Or the data would expire as the fixture ages.
    type(api.tenant).objects.filter(id=api.tenant.id).update(episodic_days=None, audit_days=None)
    return api


def fill_english(api):
    from django.contrib.auth.models import User

    from memory.accounts.members import add_member
    from shirube_site.console.invitations import invite_member
    from tests.support.api import work

    owner = User.objects.create(username="olive", password="!")
    add_member(actor=api.actor, user=owner, role="owner")
    invite_member(actor=api.actor, invited_by=owner, name="Auditor", role="viewer")
    api.post("/agents", name="helper", instructions="Be brief.", graph=True, memory=True, sessions=True)
    api.patch("/graph/settings", node_types=["Instrument"])

    api.say(
        "My name is Ada. I work at Brindlemoor.", ("assistant", "Noted."), session_id="one", created_at="2024-01-05"
    )
    api.say("I work at Quillfeather now. I use Rust. Write to ada@example.org", session_id="two")
    saved = api.remember("Prefers green tea.", metadata={"source": "form"})
    api.patch(f"/memories/{saved['id']}", content="Prefers oolong tea.")
    api.request(
        "POST", "/memories", {"user_id": "ada", "content": "Plays the cello."}, headers={"Idempotency-Key": "1"}
    )
    api.post("/users/identifiers", user_id="ada", identifiers=["ada@example.com"])
    api.say("I use Kafka.", user_id="visitor")
    api.post("/users/merge", user_id="visitor", into="ada")
    api.say("I live in Lisbon. I keep a Marrowgate terrier.", user_id="bob")
    api.say("I use Python.", user_id="held")
    api.post("/users/hold", user_id="held", held=True)
    for user_id in ("ada", "bob"):
        api.remember("The Payments team owns Checkout.", user_id, scope="shared", type="semantic")
    api.post("/privacy-requests", kind="access", user_id="ada", note="Asked by letter.")
    api.say("I work at Thistledown.", user_id="gone")
    api.post("/users/forget", user_id="gone")
    work()


def infer_a_memory(api):
    from django.test import override_settings

    from tests.support.model_server import ModelServer

    with ModelServer() as server, override_settings(OPENAI_BASE_URL=server.url):
        api.patch("/graph/settings", llm_extraction=True)
        api.say("Mornings suit me best.", session_id="two")
        api.patch("/graph/settings", llm_extraction=False)


def record_answers(api, user_ids):
    """Each as [method, path, body, the answer]."""
    answers = []

    def ask(path, body=None):
        method = "GET" if body is None else "POST"
        response = api.request(method, path, body)
        assert response.status_code == 200, (path, response.content)
        answers.append([method, path, body, response.json()])
        return response.json()

    for path in ("/users", "/agents", "/keys", "/settings", "/graph/settings", "/privacy-requests"):
        ask(path)
    ask("/usage?since=2020-01-01&until=2100-01-01")
    ask("/users/lookup", {"identifier": "ada@example.com"})
    for where in ("scope=shared", *(f"user_id={user_id}" for user_id in user_ids)):
        for edge in ask(f"/graph?{where}&history=true")["edges"]:
            ask(f"/graph/edges/{edge['id']}")
        for memory in ask(f"/memories?{where}")["results"]:
            ask(f"/memories/{memory['id']}/history")
        for session in ask(f"/sessions?{where}")["results"]:
            ask(f"/sessions/{session['id']}/messages?{where}")
    for action in ("pii_anonymization", "user_forgotten", "users_merged", "memory_edited"):
        ask(f"/audit?action={action}")
    return answers


def make(stem, scratch):
    import django

    os.environ.update(SHIRUBE_DATA_DIR=scratch, SHIRUBE_DATA_KEY=derive("data"), DATABASE_URL="", OPENAI_API_KEY="")
    os.environ.update(DJANGO_SETTINGS_MODULE="shirube_site.settings", SHIRUBE_ALLOWED_HOSTS="testserver")
    django.setup()

    from shirube_site.ops.backup import back_up
    from shirube_site.runtime.command import open_database

    with open_database():
        english, portuguese = create_tenant("acme", "en"), create_tenant("lusa", "pt")
        fill_english(english)
        infer_a_memory(english)
        portuguese.say("Meu nome é Inês. Moro em São Paulo e trabalho na Araucária.")
        portuguese.remember("Prefere café sem açúcar.")
        english.send("I use Elixir.", user_id="waiting")
        answers = {
            "acme": record_answers(english, ["ada", "bob", "held", "gone", "waiting"]),
            "lusa": record_answers(portuguese, ["ada"]),
        }
        back_up(Path(scratch, "dump.sql"), plain=True)
    # pg_dump's random token is no secret, but looks like one.
    dump = re.sub(rb"(?m)^(\\(?:un)?restrict) \w+$", rb"\1 fixture", Path(scratch, "dump.sql").read_bytes())
    Path(f"{stem}.sql.gz").write_bytes(gzip.compress(dump, mtime=0))
    Path(f"{stem}.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode(), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        make(sys.argv[1], directory)
