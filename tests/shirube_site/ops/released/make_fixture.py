"""Makes an upgrade fixture: a backup by a released version, and what that version's API answered. All is invented.

It runs on the release's source, so its imports are the release's module paths. Do not update them when modules move.

    here=$PWD/tests/shirube_site/ops/released python=$PWD/.venv/bin/python release=$(mktemp -d)
    git archive 8576447 | tar -x -C $release
    cd $release && PYTHONPATH=. $python $here/make_fixture.py $here/version1

For a later release, adapt this script and add files beside the old ones. Git has the script that made each of them.
"""

# ruff: noqa: I001 - it takes a module that has since moved for a third party's.

import gzip
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from unittest import mock

PHRASE = "the upgrade fixture protects nothing"
FAR_FUTURE = datetime(2999, 1, 1, tzinfo=UTC)
MEM0 = "/compat/mem0"
# Each has a job that was not finished at the time of the backup: see `leave_jobs_unfinished`.
UNFINISHED = {"dead": "Haskell", "halfway": "Kotlin", "abandoned": "Scala", "waiting": "Elixir"}


def derive(purpose):
    return hashlib.sha256(f"{PHRASE}/{purpose}".encode()).hexdigest()


def derive_api_key(name):
    return f"shb_{derive(name)}"


def derive_secrets():
    return {"SHIRUBE_DATA_KEY": derive("data"), "SHIRUBE_SECRET_KEY": derive("secret")}


def replace_secret(name, **which):
    """Give a key the secret that the tests derive from `name`."""
    from memory.models import ApiKey

    secret = derive_api_key(name)
    ApiKey.across_tenants.filter(**which).update(secret_hash=hashlib.sha256(secret.encode()).hexdigest())
    return secret


def create_tenant(name, language):
    from tests.support.api import Api

    api = Api.for_new_tenant(name, language)
    api.key = replace_secret(name, tenant=api.tenant)
    api.patch("/settings", episodic_days=None, audit_days=None)  # Or the data would expire as the fixture ages.
    return api


def add_memories(api):
    api.patch("/settings", deny_terms=["Nightjar"], allow_terms=["help@example.org"])
    api.patch("/graph/settings", node_types=["Instrument"], edge_types=[{"name": "PRACTISES", "stable": True}])
    api.say(
        "My name is Ada. I work at Brindlemoor.", ("assistant", "Noted."), session_id="one", created_at="2024-01-05"
    )
    api.post("/sessions/one/end", user_id="ada")
    api.say("I work at Quillfeather now. I use Rust. Write to ada@example.org", session_id="two")
    saved = api.remember("Prefers green tea.", metadata={"source": "form"}, expires_at=FAR_FUTURE.isoformat())
    api.patch(f"/memories/{saved['id']}", content="Prefers oolong tea.")
    cello = {"user_id": "ada", "content": "Plays the cello."}
    assert api.request("POST", "/memories", cello, headers={"Idempotency-Key": "1"}).status_code == 201
    ends = {"from": {"type": "Person", "name": "@user"}, "to": {"type": "Instrument", "name": "Cello"}}
    api.post("/graph/facts", user_id="ada", type="PRACTISES", pinned=True, **ends)

    api.say("I live in Lisbon. I use Perl. I keep a Marrowgate terrier.", user_id="bob")
    [wrong] = [edge for edge in api.graph("bob")["edges"] if edge["type"] == "USES"]
    api.delete(f"/graph/edges/{wrong['id']}")
    for user_id in ("ada", "bob"):  # The second one endorses it.
        api.remember("The Payments team owns Checkout.", user_id, scope="shared", type="semantic")


def use_privacy_features(api):
    api.post("/users/identifiers", user_id="ada", identifiers=["ada@example.com"])
    api.say("I use Kafka.", user_id="visitor")
    api.post("/users/merge", user_id="visitor", into="ada")
    api.say("I use Python.", user_id="held")
    api.post("/users/hold", user_id="held", held=True)
    request = api.post("/privacy-requests", kind="access", user_id="ada", note="Asked by letter.")
    api.post(f"/privacy-requests/{request['id']}/verify", note="Called back.")
    request = api.post("/privacy-requests", kind="erasure", user_id="held")
    api.post(f"/privacy-requests/{request['id']}/deny", reason="Under a legal hold.")
    api.say("I work at Thistledown.", user_id="gone")
    api.post("/users/forget", user_id="gone")


def use_a_model(api):
    from memory.providers.named import add_provider, change_provider
    from tests.support.api import work
    from tests.support.model_server import ModelServer, Reply, calling

    with ModelServer() as server:
        add_provider(
            by="system",
            name="local",
            base_url=server.url,
            api_key=derive("provider"),
            chat_model="small",
            is_default=True,
        )
        api.patch("/graph/settings", llm_extraction=True)
        api.say("Mornings suit me best.", session_id="two")
        server.replies.extend([Reply({}, status=400)] * 3)
        api.say("I use Django.", session_id="two")  # It falls back to the local extractor.
        api.patch("/graph/settings", llm_extraction=False)
        # Nothing that restores the fixture may call this address unasked: another program could have the port by then.
        change_provider(by="system", name="local", is_default=False)

        switches = dict.fromkeys(["graph", "memory", "sessions", "tools"], True)
        api.post("/agents", name="helper", instructions="Be brief.", provider="local", **switches)
        server.replies.append(calling(("recall_memory", {"query": "tea"})))
        api.post("/agents/helper/runs", user_id="ada", prompt="What do I drink?", session_id="two")
        api.post("/chat/completions", model="helper", user="bob", messages=[{"role": "user", "content": "Hello."}])
        server.replies.append(Reply({}, status=400))
        assert api.request("POST", "/agents/helper/runs", {"user_id": "bob", "prompt": "Again."}).status_code == 502
    work()


def use_integrations(api, scratch):
    from shirube_site.integrations.transfer.checking import Options
    from shirube_site.integrations.transfer.importing import import_file
    from tests.mem0_api.calls import Mem0
    from tests.support.api import work

    thread = {"user_id": "ada", "thread_id": "trip"}
    for step, (parent_id, checkpoint_id) in enumerate([(None, "a"), ("a", "b")]):
        state = {"step": step, "city": "Tromsø", "budget": 1e20}
        checkpoint = {"v": 4, "id": checkpoint_id, "ts": "2025-03-01T10:00:00Z", "channel_values": state}
        checkpoint["channel_versions"] = dict.fromkeys(state, step + 1)
        api.post("/checkpoints", **thread, parent_id=parent_id, checkpoint=checkpoint, metadata={"step": step})
    writes = [{"index": 0, "channel": "city", "value": "Bergen"}]
    api.post("/checkpoints/writes", **thread, checkpoint_id="b", task_id="plan", writes=writes)

    for run_id in ("monday", "tuesday"):
        Mem0(api).add("I like window seats.", user_id="cleo", run_id=run_id, app_id="travel", metadata={"seat": 1})

    path = Path(scratch, "notes.csv")
    path.write_text("user_id,content,created_at\ndara,Keeps bees.,2023-05-01\n")
    report = import_file(actor=api.actor, path=path, options=Options(None, None, None))
    assert not report.problems, report.problems
    work()


def add_keys(api):
    from memory.models import ApiKey

    bound = api.post("/keys", name="phone", scopes=["read", "write"], user_id="ada", expires_at=FAR_FUTURE.isoformat())
    replace_secret("bound", id=bound["id"])
    api.delete(f"/keys/{api.post('/keys', name='lost', scopes=['read'])['id']}")
    ApiKey.across_tenants.update(prefix="fixture")  # A real prefix looks like a leaked key.


def use_the_console(api):
    from django.contrib.auth.models import User
    from django.test import Client

    from shirube_site.console.invitations import invite_member

    administrator, password = User.objects.get(is_superuser=True), derive("password")
    _, token = invite_member(actor=api.actor, invited_by=administrator, name="Olive", role="owner")
    invite_member(actor=api.actor, invited_by=administrator, name="Auditor", role="viewer")
    form = {"username": "olive", "password1": password, "password2": password}
    assert Client().post(f"/admin/join/{token}/", form).status_code == 302
    assert Client().post("/admin/login/", {"username": "olive", "password": password}).status_code == 302
    assert Client().post("/admin/login/", {"username": "oliver", "password": "mistyped"}).status_code == 200


def fill_unused_tables():
    """These belong to Django and axes. Shirube never writes to them."""
    from axes.models import AccessAttempt, AccessAttemptExpiration, AccessFailureLog, AccessLog
    from django.contrib.admin.models import ADDITION, LogEntry
    from django.contrib.auth.models import Group, Permission, User

    user, permission = User.objects.get(username="olive"), Permission.objects.get(codename="view_group")
    group = Group.objects.create(name="Readers")
    group.permissions.add(permission)
    user.groups.add(group)
    user.user_permissions.add(permission)
    LogEntry.objects.log_actions(user.id, [group], ADDITION)
    AccessAttemptExpiration.objects.create(access_attempt=AccessAttempt.objects.get(), expires_at=FAR_FUTURE)
    AccessFailureLog.objects.create(username="oliver", ip_address="127.0.0.1")
    AccessLog.objects.create(username="olive", ip_address="127.0.0.1")


def schedule_tasks():
    """Every worker's sweep is queued. One is taken, and times out, which is the only way that a task is stored."""
    from django.utils import timezone
    from django_q.brokers import get_broker
    from django_q.conf import Conf
    from django_q.models import Schedule
    from django_q.monitor import save_task
    from django_q.scheduler import scheduler
    from django_q.signing import SignedPackage

    from memory.jobs.cluster import worker_names

    for name in worker_names():
        with mock.patch.object(Conf, "CLUSTER_NAME", name):
            scheduler(get_broker(name))
    # django-q2 steps through every minute that a schedule missed, which takes seconds for each year of a backup's age.
    Schedule.objects.update(next_run=FAR_FUTURE)
    broker = get_broker("embed")
    [(_, package)] = broker.dequeue()
    save_task(
        SignedPackage.loads(package) | {"success": False, "result": "Timed out", "stopped": timezone.now()}, broker
    )


def leave_jobs_unfinished(api):
    """Returns their ids. No worker may run after this."""
    from memory.jobs.queue import claim_jobs
    from memory.jobs.stages import STAGES
    from tests.support.api import work

    def send(user_id):
        return api.send(f"I use {UNFINISHED[user_id]}.", user_id=user_id)["job_id"]

    job_ids = [send("dead")]
    with mock.patch("graphapp.workers.extract.extract_claims", side_effect=MemoryError):
        work()
    job_ids.append(send("halfway"))
    work("extract")
    job_ids.append(send("abandoned"))
    assert claim_jobs(STAGES["extract"])
    return [*job_ids, send("waiting")]


def record_answers(api, user_ids, job_ids=()):
    """Each as [method, path, body, the answer]."""
    from tests.mem0_api.calls import Mem0

    answers = []

    def ask(path, body=None):
        method = "GET" if body is None else "POST"
        if path.startswith(MEM0):
            response = Mem0(api).request(method, path.removeprefix(MEM0), body)
        else:
            response = api.request(method, path, body)
        assert response.status_code == 200, (path, response.content)
        assert b"http://testserver" not in response.content, f"{path} has a second page"
        answers.append([method, path, body, response.json()])
        return response.json()

    for path in ("/users", "/agents", "/keys", "/settings", "/graph/settings", "/graph/stats", "/privacy-requests"):
        ask(path)
    ask("/usage?since=2000-01-01&until=2100-01-01")
    ask("/users/lookup", {"identifier": "ada@example.com"})
    ask("/checkpoints?user_id=ada")
    for run in ask("/runs")["results"]:
        ask(f"/runs/{run['id']}")
    for job_id in job_ids:
        ask(f"/jobs/{job_id}")
    for filters in ({"user_id": "cleo"}, {"user_id": "cleo", "run_id": "monday"}):
        ask(f"{MEM0}/v3/memories/", {"filters": filters})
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


def check_tables():
    from tests.support.database import as_admin

    tables = as_admin("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    if empty := [table for (table,) in tables if not as_admin(f"SELECT 1 FROM {table} LIMIT 1")]:
        sys.exit(f"No fixture was written. These tables are empty: {', '.join(empty)}")
    # An invitation always expires, and no recorded answer shows one.
    for (table,) in as_admin("SELECT table_name FROM information_schema.columns WHERE column_name = 'expires_at'"):
        if table != "shirube_site_invitation" and as_admin(
            f"SELECT 1 FROM {table} WHERE expires_at < %s", [FAR_FUTURE]
        ):
            sys.exit(f"No fixture was written. Rows of {table} would expire as it ages.")


def make(stem, scratch):
    """The data directory is left in `scratch`."""
    import django

    import memory

    if Path(memory.__file__).resolve().parents[1] != Path.cwd() or Path(".git").exists():
        sys.exit("Run this in the release's source, with PYTHONPATH set to it. The top of this file shows how.")
    for name in [name for name in os.environ if name.startswith(("SHIRUBE_", "OPENAI_", "DATABASE_", "REDIS_"))]:
        del os.environ[name]
    os.environ.update(derive_secrets(), SHIRUBE_DATA_DIR=f"{scratch}/data", SHIRUBE_BACKOFF_MS="0")
    os.environ.update(DJANGO_SETTINGS_MODULE="shirube_site.settings", SHIRUBE_ALLOWED_HOSTS="testserver")
    django.setup()

    from shirube_site.runtime.command import open_database
    from shirube_site.runtime.welcome import create_first_accounts

    with open_database():
        create_first_accounts()
        english, portuguese = create_tenant("acme", "en"), create_tenant("lusa", "pt")
        portuguese.say("Meu nome é Inês. Moro em São Paulo e trabalho na Araucária.")
        portuguese.remember("Prefere café sem açúcar.")
        add_memories(english)
        use_privacy_features(english)
        use_a_model(english)  # After every deletion, which would remove the text of the runs.
        use_integrations(english, scratch)
        add_keys(english)
        use_the_console(english)
        fill_unused_tables()
        schedule_tasks()
        job_ids = leave_jobs_unfinished(english)
        answers = {
            "acme": record_answers(english, ["ada", "bob", "cleo", "dara", "held", "gone", *UNFINISHED], job_ids),
            "lusa": record_answers(portuguese, ["ada"]),
        }
        check_tables()
    subprocess.run([sys.executable, "manage.py", "backup", f"{stem}.dump"], check=True)
    Path(f"{stem}.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode(), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        make(sys.argv[1], directory)
