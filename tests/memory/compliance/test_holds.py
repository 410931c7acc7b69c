"""Every route and command that changes anything is aimed at a held subject's data, which must stay whole."""

import io
import pkgutil

import pytest
from django.core.management import get_commands, load_command_class

from graphapp.models import Assertion
from memory.lib.errors import OnHold
from memory.privacy.registry import STORES
from memory.tenancy.constraints import KeptUnderHold
from memory.tenancy.subjects import find_subject
from shirube_site.management import commands
from tests.memory.api import test_routes as rest
from tests.shirube_site.console import test_access as console
from tests.shirube_site.console.test_access import ids  # noqa: F401
from tests.shirube_site.integrations.mem0 import test_mem0_routes as mem0
from tests.shirube_site.integrations.mem0.calls import Mem0
from tests.support.api import do_chores, work
from tests.support.console import Staff
from tests.support.database import as_admin, move_clock_on

# The columns that say what was said, of every table of record.
RECORD = {
    "memory_subject": "id",
    "memory_session": "id",
    "memory_message": "id, content, metadata",
    "memory_document": "id, name, metadata",
    "memory_memory": "id, content, type, metadata, contributor_id",
    "memory_memoryversion": "id, content, metadata",
    "memory_endorsement": "id, metadata",
    "memory_inference": "id, dismissed_at",
    "graphapp_assertion": "id, type, from_name, to_name, rejected_at",
    "graphapp_annotation": "id, name, value",
    "shirube_site_run": "id, prompt, context, output",
    "checkpoints_checkpoint": "id, channel_values, metadata",
    "checkpoints_pendingwrite": "id",
}
# These are made from the record, or are the service's own bookkeeping.
NO_RECORD = {
    "placeholder_numbers",
    "identifiers",
    "passages",
    "indexed_vectors",
    "jobs",
    "idempotency_records",
    "bound_keys",
    "nodes",
    "node_vectors",
    "edges",
}


def hold(api, user_id="ada"):
    """Returns a function that lists the tables in which something of theirs has gone or changed since."""
    subject = api.post("/users/hold", user_id=user_id, reason="Case 7")["id"]

    def read():
        query = "SELECT '{0}', ({1})::text FROM {0} t WHERE strpos(t::text, %(id)s) > 0"
        return set(as_admin(" UNION ALL ".join(query.format(*each) for each in RECORD.items()), {"id": subject}))

    before = read()
    return lambda: {table for table, _ in before - read()}


def is_refusal(response):
    return response.status_code == 409 and b"legal hold" in response.content


def test_every_store_is_guarded_or_known_to_hold_no_record():
    def is_guarded(store):
        return any(isinstance(each, KeptUnderHold) for each in store.model._meta.constraints)

    assert {store.model._meta.db_table for store in STORES.values() if is_guarded(store)} == set(RECORD)
    assert {store.name for store in STORES.values() if not is_guarded(store)} == NO_RECORD


def test_no_route_of_the_api_breaks_a_hold(api):
    planted = rest.plant(api)
    find_lost, refused = hold(api), set()
    for route in rest.ROUTES:
        if route.method != "GET" and not route.pattern.endswith("/") and route.pattern != "/graph/pause":
            response = rest.call(api, route, planted)
            work()
            assert (response.status_code < 500 or route.pattern == "/graph/flush", find_lost()) == (True, set()), route
            refused |= {str(route)} if is_refusal(response) else set()
    assert refused == {
        *("DELETE /memories", "DELETE /memories/<uuid:memory_id>", "PATCH /memories/<uuid:memory_id>"),
        *("DELETE /messages/<uuid:message_id>", "DELETE /sessions/<path:session_id>", "DELETE /checkpoints"),
        *("DELETE /documents/<uuid:document_id>", "POST /checkpoints", "POST /users/merge", "POST /users/forget"),
        *("DELETE /graph/edges/<uuid:edge_id>", "DELETE /graph/nodes/<uuid:node_id>", "POST /graph/reset"),
    }


def test_no_route_of_the_mem0_api_breaks_a_hold(api):
    client = Mem0(api)
    send, find_lost = mem0.plant(client), hold(api, "x")
    for route in mem0.mem0_routes():
        if route.method in ("PUT", "DELETE"):
            assert (is_refusal(send(client, route)), find_lost()) == (True, set()), route


def test_no_action_of_the_console_breaks_a_hold(api, ids):  # noqa: F811
    staff, find_lost = Staff(api, "administrator"), hold(api, console.SCRIPT)
    form = console.FORM | {"confirm": api.tenant.name, "type": "long_term"}
    refused = set()
    for name, route in console.URLS.items():
        response = staff.client.post(route.path(ids), form | {"content": name}, headers={"Accept": "application/json"})
        assert find_lost() == set(), name
        refused |= {name} if is_refusal(response) else set()
    assert refused == {
        *("delete_session", "delete_message", "edit_memory", "delete_memory", "delete_tenant"),
        *("delete_document", "graph_edge_delete", "graph_node_delete"),
    }


def test_no_command_or_scheduled_task_breaks_a_hold(api, tmp_path):
    """A restore keeps a copy of what is held: see test_restore.py."""
    change_no_data = {
        "backup",
        "changepassword",
        "compact",
        "doctor",
        "export",
        "key",
        "member",
        "provider",
        "serve",
        "setup",
        "web",
        "receipt",
        "audit",
    }
    assert {module.name for module in pkgutil.iter_modules(commands.__path__)} - change_no_data == {
        *("import", "tenant", "worker", "restore")
    }

    def run(name, *arguments):
        command = load_command_class(get_commands()[name], name)
        command.stdout = output
        command.run(**vars(command.create_parser("shirube", name).parse_args(arguments)))

    rest.plant(api)
    find_lost, output = hold(api), io.StringIO()
    with pytest.raises(OnHold):
        run("tenant", "delete", api.tenant.name, "--confirm", api.tenant.name)
    (tmp_path / "page.md").write_text("# Another version")
    with pytest.raises(SystemExit):
        run("import", str(tmp_path / "page.md"), "--tenant", api.tenant.name, "--user", "ada", "--name", rest.MARKER)
    assert "legal hold" in output.getvalue()
    for table in ("memory_message", "memory_memory", "shirube_site_run", "checkpoints_checkpoint"):
        as_admin(f"UPDATE {table} SET expires_at = now() - interval '1 day'")
    do_chores(api)
    assert find_lost() == set()

    api.post("/users/hold", user_id="ada", held=False)
    do_chores(api)
    assert find_lost() >= {"memory_message", "memory_memory", "shirube_site_run", "checkpoints_checkpoint"}


@pytest.mark.parametrize("part", ["wrote it", "also saved it", "wrote what it said before"])
def test_nobody_else_can_change_a_shared_memory_that_a_held_subject_has_a_part_in(api, part):
    authors = {"wrote it": ["ada"], "also saved it": ["bo", "ada"], "wrote what it said before": ["ada"]}[part]
    [path] = {f"/memories/{api.remember('Checkout uses Kafka.', each, scope='shared')['id']}" for each in authors}
    if part == "wrote what it said before":
        api.patch(path, user_id="bo", content="Checkout uses Redis.")
    else:
        hold(api)
        assert is_refusal(api.request("PATCH", path, {"user_id": "cy", "content": "Checkout uses Pulsar."}))
    find_lost = hold(api)
    assert is_refusal(api.request("DELETE", path))
    as_admin("UPDATE memory_memory SET expires_at = now() - interval '1 day'")
    do_chores(api)
    if part != "wrote it":
        assert api.post("/users/forget", user_id="bo")["status"] == "completed"
    assert find_lost() == set()


def test_a_held_subjects_shared_document_facts_and_properties_cannot_be_overwritten(api):
    page = {"scope": "shared", "name": "kiln", "content": "# Kiln\nIt is hot."}
    api.post("/documents", user_id="ada", **page)
    ends = {"from": {"type": "Project", "name": "Checkout"}, "to": {"type": "Technology", "name": "Kafka"}}
    edge = api.post("/graph/facts", user_id="ada", scope="shared", type="USES", pinned=True, **ends)
    path = f"/graph/edges/{edge['id']}"
    api.patch(path, user_id="ada", properties={"tier": "gold"})
    find_lost = hold(api)
    assert is_refusal(api.request("POST", "/documents", page | {"user_id": "bo"}))
    for change in ({"pinned": False}, {"properties": {}}, {"user_id": "bo", "type": "DEPENDS_ON"}):
        assert is_refusal(api.request("PATCH", path, change)), change
    assert is_refusal(api.request("POST", f"/graph/nodes/{edge['to']}/merge", {"into": edge["from"]}))
    assert find_lost() == set()


def test_a_held_subject_goes_on_talking_and_the_workers_go_on_working(api):
    api.say("I live in Porto. I am allergic to quillworts. I don't use Rust.")
    with api.scope():  # As if another extractor had read it, so that reading it again would replace these.
        Assertion.objects.update(extractor="llm")
    move_clock_on(days=40)
    find_lost = hold(api)
    api.say("I moved to Innsbruck.")
    assert not api.remember("I am allergic to quillworts.")["sources"]
    api.post("/graph/reextract", user_id="ada")
    work()
    do_chores(api, "maintain")
    work()
    assert (find_lost(), "@user LIVES_IN Innsbruck" in api.facts()) == (set(), True)
    assert as_admin("SELECT error FROM memory_job WHERE error <> ''") == []


def test_a_hold_records_its_reason_scrubbed_until_it_is_lifted(api):
    api.send("Hello")
    staff = Staff(api, "compliance")
    with api.scope():
        subject = find_subject("ada").id
    assert "Say why the hold" in staff.attempt("hold_subject", subject, held="true", reason=" ").json()["error"]
    staff.do("hold_subject", subject, held="true", reason="<b>Case 7</b>, ask kim@example.org")
    assert "&lt;b&gt;Case 7&lt;/b&gt;, ask &lt;EMAIL_ADDRESS&gt;" in staff.read("subject_privacy", subject)
    placed = api.post("/users/hold", user_id="ada")
    assert api.post("/users/hold", user_id="ada", reason="Case 8") == placed | {"reason": "Case 8"}
    assert api.post("/users/hold", user_id="ada", held=False)["reason"] is None
