"""What an owner's sessions already hold, in the terms of the file that is being imported."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from memory.content.new_sources import NewMessage, Turn
from memory.models import Message, Session, Tenant
from memory.privacy.scrubbing import drop_numbers
from shirube_site.integrations.transfer.originals import Originals
from shirube_site.integrations.transfer.rows import Owner

# A speaker's name, and a text without its placeholders' numbers.
Wording = tuple[str, str]


class StoredTurns:
    """Make it in the tenant's scope. All the wordings that scrubbing has given one turn are known by one of them."""

    def __init__(self, tenant: Tenant, owner: Owner, sessions: Sequence[Session]) -> None:
        self._tenant = tenant
        names = {session.id: session.client_id for session in sessions}
        self.by_session: dict[str, list[Message]] = defaultdict(list)
        self._speakers: dict[str, set[str]] = defaultdict(set)
        self._same_as: dict[Wording, Wording] = {}
        messages = Message.objects.filter(session__in=names).order_by("sequence")
        rows = list(messages.only("session", "role", "name", "content", "created_at", "stored_at"))
        for row in rows:
            self.by_session[names[row.session_id]].append(row)
            self._speakers[row.content].add(row.name)
        author = owner.find_author() if rows else None
        texts = [(row.id, row.content, row.stored_at) for row in rows]
        self._originals = Originals(tenant, author, texts) if author else None

    def has_text(self, row: Message, new: NewMessage) -> bool:
        found = self._originals.find(new) if self._originals else ()
        return row.content in found or drop_numbers(row.content) == new.identify(self._tenant)[2]

    def recognise(self, messages: Iterable[NewMessage]) -> None:
        """Call it with all of the file's turns, once they have their questions, and before any is compared."""
        if self._originals is None:
            return
        for new in messages:
            _, name, content, _ = new.identify(self._tenant)
            for text in self._originals.find(new):
                for speaker in self._speakers[text]:
                    ours, theirs = self._unify((name, content)), self._unify((speaker, drop_numbers(text)))
                    if ours != theirs and self._originals.has_label(speaker, new.name, name):
                        self._same_as[ours] = theirs

    def _unify(self, wording: Wording) -> Wording:
        while wording in self._same_as:
            wording = self._same_as[wording]
        return wording

    def key(self, turn: Turn) -> Turn:
        """What it has in common with every turn that it may repeat."""
        role, name, content, date = turn
        return role, *self._unify((name, content)), date

    def count(self, turns: Iterable[Turn]) -> Counter[Turn]:
        return Counter(map(self.key, turns))


def identify_stored(row: Message, *, dated: bool) -> Turn:
    """As `NewMessage.identify` did when it was stored."""
    return row.role, row.name, drop_numbers(row.content), row.created_at if dated else None
