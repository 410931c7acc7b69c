"""Finds a value that a sentence offers at some distance from its label: "try X, that's the admin password"."""

import re
from collections.abc import Iterator

from .labels import flatten_text
from .values import read_value

REACH = 70

_OFFER = re.compile(
    r"(?:(?<![a-z])(?:is|was|it's|its|be|to|try|tried|use|used|using|typed|entered|now|or|then"
    r"|e|era|foi|sendo|ficou|virou|pra|para|tent[ae]i?|us[ae]i?|digitei|coloquei|botei|nova|novo|antiga|ou)"
    r"|[,:?]| -) (?=[^\s\x7f\d]{0,40}+\d)"
)
_OTHER_NAME = re.compile(
    r"(?<![a-z])(?:user ?(?:name)?|login|logon|handle|account|name|named|called|ssid|network|id|uuid|commit|hash"
    r"|sha\d*|checksum|digest|host(?:name)?|server|database|db|branch|version|build|ticket|order|error|code|file|port"
    r"|usuario|conta|nome|rede|servidor|versao|chamado|pedido|erro|codigo|arquivo)(?: [a-z']+)?[:,]? \Z"
)
# The talk is of how such values are handled, and not of one of them.
_TOPIC = re.compile(
    r" (?:reset|refresh|rotation|polic|manager|hash|storage|field|form|page|screen|flow|valid|count|limit|usage|bucket"
    r"|endpoint|bug|expir[ya])"
)
_POINTS_BACK = re.compile(r",? (?:- )?(?:is|was|that's|that is|it's|as|e|era|como|ess[ae] e) (?:[a-z-]+ ){0,4}\Z")
_DIGIT = re.compile(r"\d")
_LAST_TOKEN = re.compile(r"(?<!\S)\S++\Z")


def find_offered_values(text: str, labels: list[re.Match[str]]) -> Iterator[re.Match[str]]:
    """Give each token with a digit that is put forward as a value near a label, and is not named as something else."""
    if not labels or not _DIGIT.search(text):
        return
    flat = flatten_text(text)
    done = previous_end = 0
    for label in labels:
        if _TOPIC.match(flat, label.end()):
            continue
        start, end = max(done, label.start() - REACH), label.end() + REACH
        # Each removal brings what follows nearer. Without a stop, a long list would take a pass for every few entries.
        start = max(start, flat.rfind("\x7f", start, label.start()))
        first = flat.find("\x7f", label.end(), end)
        if first >= 0 and (second := flat.find("\x7f", first + 1, end)) >= 0:
            end = second
        places = [offer.end() for offer in _OFFER.finditer(flat, start, end + 4)]
        if back := _POINTS_BACK.search(flat, max(previous_end, label.start() - 40), label.start()):
            token = _LAST_TOKEN.search(flat, max(0, back.start() - 128), back.start())
            places += [token.start()] if token else []
        done, previous_end = max(done, end - 10), label.end()
        for place in places:
            if not _OTHER_NAME.search(flat, max(0, place - 20), place) and (value := read_value(text, place)):
                yield value
