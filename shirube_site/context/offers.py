"""What could go into a context, best first: each match, the turns that go with it, and the rest of its text.

An offer's worth is on the scale of a score's log-odds. So the whole of a very good match goes in before the first piece
of a poor one, and where many turns match alike, each gets a piece before any gets more.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from memory.models import Memory, Message
from memory.reading.sentences import find_question
from memory.recall.analysis import split_words
from memory.recall.pieces import PIECE_CHARACTERS, find_sentences, split_text
from memory.recall.quotes import list_quoted, read_words
from memory.recall.search import Hit
from memory.recall.word_lists import FIRST_PERSON

# This many of the best messages are read with the turns around them.
SURROUNDED = 10
# How much less than a match the rest of its text is worth.
REST = 1.5
# And a turn that it can do without: the first figure if that is very short, and the second if it is a full piece.
NEIGHBOUR = (1, 2.5)
# Such a turn is left out, even with room to spare, unless it is this near in worth to the best match.
WANTED_WITHIN = 3
# This many turns go first for their keywords alone.
LITERAL = 2
# A reply of no more words than this needs its question.
SHORT_REPLY_WORDS = 15
# A quotation stands in for its message if it matches nearly as well. It takes fewer tokens.
QUOTE_MARGIN = 0.05
SPEAKING = (Message.Role.USER, Message.Role.ASSISTANT)


@dataclass(frozen=True)
class Offer:
    hit: Hit
    worth: float
    # The source that must be in the context for this to be of use.
    needs: UUID | None = None
    # It is half of an exchange, so it goes in even if the same words already have.
    is_paired: bool = False


def list_offers(hits: Sequence[Hit]) -> list[Offer]:
    offers, worths = [], _weigh(hits)
    least = max(worths.values(), default=0) - WANTED_WITHIN
    for hit in hits:
        worth = worths[hit.source.id]
        around = [*_offer_question(hit, worth), *_offer_replies(hit, worth)]
        around = [offer for offer in around if offer.worth >= min(worth, least)]
        own = [Offer(hit, worth, is_paired=any(offer.worth == worth for offer in around)), *around]
        # Of the turn before a match, the question is enough.
        cut = [offer for offer in own if not offer.hit.is_whole and offer.hit.source not in hit.before]
        offers += [*own, *map(_offer_rest, cut)]
    return sorted(offers, key=lambda offer: -offer.worth)


def take_opening(source: Message | Memory) -> Hit:
    return Hit.part(source, *next(split_text(source.content)))


def _weigh(hits: Sequence[Hit]) -> dict[UUID, float]:
    by_id = {hit.source.id: hit for hit in hits}
    worths = {key: sum(hit.parts.values()) for key, hit in by_id.items()}
    # Meaning outweighs keywords in a score, but is blind to a rare word. So the best by keywords are sure of a place.
    turns = [hit for hit in hits if isinstance(hit.source, Message) and "keywords" in hit.parts]
    for literal in sorted(turns, key=lambda hit: -hit.parts["keywords"])[:LITERAL]:
        worths[literal.source.id] = max(worths.values())
    for quote in hits:
        for message in filter(None, map(by_id.get, list_quoted(quote.source))):
            is_whole = read_words(message.text) in read_words(quote.text)
            if is_whole or quote.match >= message.match - QUOTE_MARGIN:
                worths[quote.source.id] = max(worths[quote.source.id], worths[message.source.id])
                worths[message.source.id] -= 0 if is_whole else REST
    return worths


def _offer_question(hit: Hit, worth: float) -> Iterator[Offer]:
    if not (hit.before and _is_dialogue(before := hit.before[0], hit.source)):
        return
    if isinstance(hit.source, Message) and hit.source.role == Message.Role.ASSISTANT:
        yield _offer_beside(hit, take_opening(before), worth, is_needed=False)
    elif (asking := find_question(before.content)).endswith("?"):
        start = before.content.rindex(asking)
        is_short = len(before.content) <= PIECE_CHARACTERS // 3
        question = Hit.part(before, 0 if is_short else start, start + len(asking))
        yield _offer_beside(hit, question, worth, is_needed=len(hit.source.content.split()) <= SHORT_REPLY_WORDS)


def _offer_replies(hit: Hit, worth: float) -> Iterator[Offer]:
    """Its reply, and if that asks for more, the answer."""
    if not (hit.after and _is_dialogue(hit.source, reply := hit.after[0])):
        return
    by_assistant = reply.role == Message.Role.ASSISTANT
    # To an assistant, what is not about oneself is mostly a request: "List ten books".
    is_needed = _mostly_asks(hit.text) or (by_assistant and FIRST_PERSON.isdisjoint(split_words(hit.text)))
    if by_assistant or "?" in hit.text:
        yield (offer := _offer_beside(hit, take_opening(reply), worth, is_needed=is_needed))
        asks_more = offer.hit.text == reply.content and reply.content.rstrip().endswith("?")
        if asks_more and len(hit.after) > 1 and _is_dialogue(reply, answer := hit.after[1]):
            yield _offer_beside(offer.hit, take_opening(answer), offer.worth, is_needed=_mostly_asks(reply.content))


def _offer_beside(hit: Hit, turn: Hit, worth: float, *, is_needed: bool) -> Offer:
    least, most = NEIGHBOUR
    less = 0 if is_needed else least + (most - least) * len(turn.text) / PIECE_CHARACTERS
    return Offer(replace(turn, score=hit.score), worth - less, hit.source.id, is_paired=True)


def _offer_rest(offer: Offer) -> Offer:
    source = offer.hit.source
    return Offer(replace(offer.hit, start=0, end=len(source.content)), offer.worth - REST, source.id)


def _is_dialogue(*turns: Message | Memory) -> bool:
    """Whether they are by different speakers, and none is a system's or a tool's."""
    spoken = (turn for turn in turns if isinstance(turn, Message) and turn.role in SPEAKING)
    return len({(turn.role, turn.name) for turn in spoken}) == len(turns)


def _mostly_asks(text: str) -> bool:
    sentences = (text[start:end].rstrip() for start, end in find_sentences(text))
    return 3 * sum(len(sentence) for sentence in sentences if sentence.endswith("?")) >= 2 * len(text)
