"""How a run's reasons, warnings and errors read to staff. The playground and the pages of runs share it."""

from collections.abc import Iterable

from memory.recall.search import EMBEDDING_PENDING, KEYWORDS_ONLY
from shirube_site.context.fitting import PROFILE_TRUNCATED, TRUNCATED, Placed

# "The message" is what was searched for: the person's, or a tool call's query.
REASONS = {
    Placed.STANDING: "Always included: standing profile",
    Placed.SESSION: "One of the latest turns of this conversation",
    Placed.BESIDE_MATCH: "Said just before or after a turn that matches",
    Placed.RECAP: "From the last conversation, which the message asks about",
    Placed.OVERVIEW: "Part of an overview of this person",
    "meaning": "Close in meaning",
    "related": "Related in meaning",
    "faint": "Only faintly related in meaning",
    "words": "Shares words with the message",
    "nearby_meaning": "What was said around it is related in meaning",
    "nearby_words": "What was said just before it shares words with the message",
    "question_meaning": "Follows a question that is related in meaning",
    "speaker": "By or about someone whom the message names",
    "said_then": "Said around the time that the message mentions",
    "about_then": "Speaks of the time that the message mentions",
    "tells_when": "Mentions a time, and the message asks when",
    "tells_name": "Has a capitalised word, and the message may ask for a name",
    "tells_number": "Has a number, and the message asks for one",
    "opens_session": "Said at the start of a conversation",
    "first_person": "Said in the first person",
    "assistant_asked": "The message asks what the assistant said",
    "recency": "Said recently",
    "accesses": "Often recalled before",
    "assistant": "Against it: a long answer by the assistant",
    "restated": "Against it: a later memory has the same words",
    "asked_relation": "A kind of fact that the message seems to ask about",
    "close_node": "About something that is related in meaning",
    "further": "One step on from a fact that the message asks about",
    "looked_up": "Fits the pattern that the model looked up",
}
WARNINGS = {
    TRUNCATED: "More was relevant than fits in the context, so the weaker matches were cut or left out.",
    PROFILE_TRUNCATED: "The standing profile did not fit in its fifth of the context. Unpin or shorten some memories.",
    KEYWORDS_ONLY: "The embedding model did not answer, so only words were matched, and not meaning.",
    EMBEDDING_PENDING: "Some text was still waiting for the workers, and could be found only by its words.",
    "output_cut": "The answer was cut short at the model's limit.",
    "refused": "The model refused to answer.",
    "tool_failed": "A tool call failed, and the model was told why.",
    "tool_limit": "The model used up its tool calls.",
    "usage_estimated": "The provider did not count the tokens, so they are estimated.",
    "stored_answer_cut": "The answer was too long to be stored whole.",
    "history_incomplete": "Part of the conversation was deleted or never kept, so the model did not see it.",
}
TOOLS = {"recall_memory": "Searched the memory", "save_memory": "Saved a memory", "query_graph": "Looked up facts"}

_CHECK_PROVIDER = (
    "If it happens again, an operator or owner can check the agent's model under Agents, "
    "and the instance's administrator can check the provider under Providers."
)
_READ_LOG = "If it happens again, ask the instance's administrator to read the server's log."
# By an error's code: a few words for a list, and the whole explanation. {message} is the error's own.
FAILURES = {
    "provider_error": ("The provider failed", f"{{message}} {_CHECK_PROVIDER}"),
    "provider_timeout": ("The provider was too slow", f"{{message}} {_CHECK_PROVIDER}"),
    "provider_missing": (
        "No provider",
        "This agent's provider has been removed. An operator or owner can choose another under Agents, "
        "or the instance's administrator can add it again under Providers.",
    ),
    "token_quota_exceeded": ("Out of tokens", "{message} The instance's administrator can raise the quota."),
    "backlog_quota": (
        "Too much waiting",
        "The workers are too far behind to take more. An operator or owner can see why under Workers, "
        "and resume the graph there if it is paused.",
    ),
    "too_many_runs": ("Too many runs at once", "{message} There is room again as soon as one of them ends."),
    "subject_erased": (
        "The person was erased",
        "This person was erased while the model was answering. Another message would store data about them again.",
    ),
    "legal_hold": (
        "Legal hold",
        "This would have changed the data of someone under a legal hold. An owner or a compliance member can lift it.",
    ),
    "scrub_failed": ("Not scrubbed", f"The text could not be scrubbed. A shorter message may work. {_READ_LOG}"),
    "not_found": ("Not found", "This agent has been renamed or deleted. Reload the page, and choose another."),
    "client_left": ("The caller left", "The app or browser left, or the server stopped, before the answer was done."),
    "repeated": ("Sent twice", "The app sent this request twice, and the other one finished first. Nothing is lost."),
    "interrupted": ("Interrupted", f"{{message}} {_READ_LOG}"),
    "internal_error": ("Server error", f"Something went wrong in the server. {_READ_LOG}"),
}


def list_warnings(codes: Iterable[str]) -> list[str]:
    return [WARNINGS[code] for code in codes if code in WARNINGS]


def explain_failure(code: str, message: str) -> str:
    return FAILURES[code][1].format(message=message) if code in FAILURES else message
