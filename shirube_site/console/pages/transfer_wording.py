"""An import's report and errors in the words of its page. The command says them with its flags and the API's names."""

import re

from memory.lib.limits import NOT_TEXT
from shirube_site.integrations.transfer.advice import Advice
from shirube_site.integrations.transfer.report import ADDED, ERASED, EXPIRED, REPEATED
from shirube_site.integrations.transfer.rows import Kind

UPLOAD_DOCUMENT = "Upload a Markdown or text document on the page of its subject, or of the shared scope."
PHRASES: dict[str, str] = {
    Advice.ROW_HAS_NO_OWNER: "It does not say whose it is. Fill in “User id”, and import the file again.",
    Advice.FILE_HAS_NO_OWNER: "The file does not say whose data it is. Fill in “User id”.",
    Advice.OWNERS_KEPT: "Rows that name a person went to that person. “User id” is only for rows that name nobody.",
    Advice.CHOOSE_DATES: "Under “Dates such as 01/02/2024”, choose which comes first.",
    Advice.CHOOSE_ENCODING: "Save it again as UTF-8.",
    Advice.NAME_A_DOCUMENT: UPLOAD_DOCUMENT,
    Advice.NAME_THE_PERSON: "Under “The person in a chat”, name the person. The others then count as the assistant.",
    Advice.NO_SUCH_SPEAKER: "“The person in a chat” names someone who does not speak in this file.",
    Advice.MAY_BE_A_CHAT: (
        "The rows were read as memories, though they name authors. If they are a chat, fill in “The person in a chat”."
    ),
    Advice.UNPACK: "Run the command that is shown under “File”.",
    Advice.BACKLOG_FULL: (
        "The import stopped, because too much is waiting to be processed. On the Workers page, check that the "
        "workers run and are not paused. Then import the file again: it goes on from here."
    ),
    NOT_TEXT: f"This is a PDF or another file that is not text, which this page cannot import. {UPLOAD_DOCUMENT}",
    "or add your own at /graph/settings.": "or ask an owner to add the type under Policies.",
    "This field is required.": "It is missing.",
    "This field may not be blank.": "It is empty.",
    "This field may not be null.": "It is empty.",
    "Ensure this field has no more than": "It can have at most",
    "This cannot be after said_at.": "It cannot be later than when it was said.",
    "long_term": "long term",
}
# Any other name is shown with spaces for its underscores.
FIELDS = {
    "content": "text",
    "created_at": "date",
    "began_at": "the conversation's date",
    "updated_at": "date of the last change",
    "expires_at": "expiry date",
    "said_at": "date",
    "happened_at": "date of the event",
    "from": "first node",
    "to": "second node",
    "from_name": "first node's name",
    "to_name": "second node's name",
    "body": "row",
}
OUTCOMES = {ADDED: "Added", REPEATED: "Already here", EXPIRED: "Expired", ERASED: "Erased"}
KINDS: dict[str, str] = {Kind.ENDORSEMENT: "shared memories that were repeated", Kind.ASSERTION: "mentions of facts"}

# A field is named after a row's place, or after the sentence about the field before it.
_FIELD = re.compile(r"(?<=[:.] )([a-z_]+)(?:\.\w+)*(?=: )")


def reword(text: str) -> str:
    for phrase, ours in PHRASES.items():
        text = text.replace(phrase, ours)
    text = _FIELD.sub(lambda match: FIELDS.get(match[1], match[1].replace("_", " ")).capitalize(), text)
    return text[:1].upper() + text[1:]
