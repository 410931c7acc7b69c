"""A response as a chat completion's run. Only its two ends differ."""

from dataclasses import dataclass, replace
from functools import partial

from memory.content.idempotency import Outcome
from memory.lib.errors import Invalid
from memory.providers.answers import Json
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from shirube_site.agents.active_run import ActiveRun
from shirube_site.agents.models import Run
from shirube_site.agents.runs import close_run
from shirube_site.integrations.chat.completing import Chat, describe_stored, open_chat, store_what_is_new, write_request
from shirube_site.integrations.chat.new_turns import Conversation
from shirube_site.integrations.chat.parsing import scrub_request
from shirube_site.integrations.responses.continuing import Continued, continue_conversation
from shirube_site.integrations.responses.keeping import note_thread, scrub_turns
from shirube_site.integrations.responses.output_items import describe_response, read_reply
from shirube_site.integrations.responses.parsing import ResponseAsking


@dataclass(frozen=True, repr=False)
class Responding(Chat):
    asking: ResponseAsking
    continued: Continued


def prepare_response(*, actor: Actor, asking: ResponseAsking, stores: bool) -> Responding:
    with open_chat(actor, asking, via=Run.Via.RESPONSES, stores=stores) as active:
        continued = continue_conversation(active, asking)
        asking = replace(asking, messages=continued.messages, session_id=continued.session_id)
        conversation = Conversation(active.agent, asking.messages, asking.session_id, replayed=continued.replayed)
        responding = Responding(asking, active, conversation, continued)
        try:
            write_request(responding)
        except Invalid as error:
            for field, problems in (error.fields or {}).items():
                if field.startswith("messages."):  # This protocol calls them input.
                    raise Invalid.field("input", problems[0]) from None
            raise
    return responding


def finish_response(responding: Responding) -> Outcome:
    active, continued = responding.active, responding.continued
    reply, keeps = read_reply(active), active.stores and responding.asking.continuable
    if keeps:
        active.run.turns, whole = scrub_turns(active, continued.own, reply)
    with tenant_scope(active.actor.tenant.id):
        stored = store_what_is_new(responding, active.output)
        if keeps:
            active.run.thread = note_thread(active, continued.own, reply, continued.chain, stored.earlier, whole=whole)
        close_run(active, Run.Status.COMPLETED)
    ours = {"store": keeps, "shirube": describe_stored(active, stored)}
    again = partial(_describe_for_retry, active, reply, ours) if active.stores else None
    return Outcome(200, describe_response(active, reply) | ours, stored.subject, active.quoted, replay_body=again)


def _describe_for_retry(active: ActiveRun, reply: Json, ours: Json) -> Json:
    """A retry's copy is stored. So it is scrubbed, with nothing that was deleted meanwhile."""
    if active.run.text_removed_at:
        warned = ours["shirube"] | {"warnings": [*active.warnings, "text_removed"]}
        return describe_response(active, {}) | ours | {"shirube": warned}
    (scrubbed,) = scrub_request(active.actor.tenant, {"messages": [reply]})["messages"]
    return describe_response(active, scrubbed) | ours
