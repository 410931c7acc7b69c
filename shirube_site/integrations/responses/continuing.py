"""Making a whole conversation from a request's input and the earlier responses that it names."""

from dataclasses import dataclass
from itertools import takewhile

from memory.lib.errors import Invalid
from memory.providers.answers import Json
from memory.tenancy.scope import tenant_scope
from shirube_site.agents.active_run import ActiveRun
from shirube_site.integrations.responses.earlier import Earlier, read_run_id
from shirube_site.integrations.responses.input_items import join_pieces, list_call_ids
from shirube_site.integrations.responses.parsing import ResponseAsking


@dataclass(frozen=True, repr=False)
class Continued:
    # All that the model is to be sent, and how many of the turns after the system message come from `chain`.
    messages: list[Json]
    replayed: int
    # The turns of this request's own input.
    own: list[Json]
    chain: list[str]
    session_id: str | None


def continue_conversation(active: ActiveRun, asking: ResponseAsking) -> Continued:
    """Call it once the run is recorded, so that a deletion of what it reads finds the record."""
    earlier = Earlier(active)
    with tenant_scope(active.actor.tenant.id):
        chain, past, session_id = earlier.replay(asking.previous_id) if asking.previous_id else ([], [], None)
        own = join_pieces(earlier.resolve(_drop_resent(asking.pieces, chain, past)))
        if chain:
            earlier.restore_reasoning(own, chain)
    prompts = list(takewhile(lambda turn: turn["role"] == "system", own))
    if past and len(prompts) == len(own):
        prompts = []  # With nothing after it, it is what the model is to answer.
    # One system message, since many models' chat templates allow no more.
    texts = [asking.instructions, *(turn["content"] for turn in [*past, *prompts] if turn["role"] == "system")]
    system = [{"role": "system", "content": "\n\n".join(filter(None, dict.fromkeys(texts)))}] if any(texts) else []
    rest = own[len(prompts) :]
    past = _drop_unpaired([turn for turn in past if turn["role"] != "system"], rest)
    if not (messages := [*system, *past, *rest]):
        raise Invalid.field("input", "It holds nothing to answer.")
    _check_outputs(messages)
    return Continued(messages, len(past), own, chain, asking.session_id or session_id)


def _drop_resent(pieces: list[Json], chain: list[str], past: list[Json]) -> list[Json]:
    """A caller who names the previous response may send its items again too."""
    pieces = [piece for piece in pieces if read_run_id(piece.get("reference", "")) not in chain]
    opening = list(takewhile(lambda piece: piece.get("role") not in ("user", "tool"), pieces))
    if past and any(list_call_ids(piece) & list_call_ids(past[-1]) for piece in opening):
        return [*(piece for piece in opening if piece.get("role") == "system"), *pieces[len(opening) :]]
    return pieces


def _drop_unpaired(past: list[Json], own: list[Json]) -> list[Json]:
    """Providers refuse a call without its output, and the reverse. In the past, either may have been removed."""
    turns, paired, asked = [*past, *own], [], set[str]()
    for at, turn in enumerate(past):
        if turn["role"] == "tool":
            paired += [turn] * (turn["tool_call_id"] in asked)
            continue
        answered = {each["tool_call_id"] for each in takewhile(lambda each: each["role"] == "tool", turns[at + 1 :])}
        asked = list_call_ids(turn)
        if calls := [call for call in turn.get("tool_calls", []) if call["id"] in answered]:
            paired.append(turn | {"tool_calls": calls})
        elif turn["content"]:
            paired.append({name: value for name, value in turn.items() if name != "tool_calls"})
    return paired


def _check_outputs(turns: list[Json]) -> None:
    asked: set[str] = set()
    for turn in turns:
        if turn["role"] != "tool":
            asked = list_call_ids(turn)
        elif turn["tool_call_id"] not in asked:
            problem = "A function_call_output must follow its function_call, in the input or in the previous response."
            raise Invalid.field("input", problem)
