"""The graph as sentences, each with the words that it was drawn from."""

import re
from collections import defaultdict
from dataclasses import replace

from memory.compliance.export_page.entries import Entry, Group, list_details
from memory.compliance.export_page.language import Language, capitalise, spell_out
from memory.compliance.own_data import Row

# The export's words for a naming, for a relative or pet with no name yet, and for extractors that read no text.
NAMED = "NAMED"
STAND_IN = re.compile(r"unnamed (.+?)(?: of (contributor [0-9a-f]{6})| of (.+))?")
DELIBERATE = ("api", "operator", "import")
# The property that holds an edge's detail, and the types of edge that happen rather than last.
DETAIL_KEYS = {"RELATED_TO": "relation", "HAS_PET": "species", "PREFERS": "favourite", "HAS_ATTRIBUTE": "attribute"}
EVENTS = ("VISITED", "ATTENDED")


class Sentences:
    def __init__(self, language: Language, nodes: list[Row]) -> None:
        self._words = language.words["facts"]
        self.selves = {node["id"] for node in nodes if node["restore"]["own"]}

    def write(self, fact: Row, *, past: bool = False) -> str:
        """`fact` has `from` and `to` as nodes, `type` and `detail`."""
        words, source, target = self._words, fact["from"], fact["to"]
        is_you, detail = source.get("id") in self.selves, fact["detail"] or ""
        unnamed = STAND_IN.fullmatch(target["name"] or "")
        several = re.search(words["plural"], self._translate(detail))
        variants = [name for name, fits in (("unnamed", unnamed), ("several", several), ("detail", detail)) if fits]
        keys = [*(f"{fact['type']} {variant}" for variant in variants), fact["type"]]
        forms = next((words["types"][key] for key in keys if key in words["types"]), words["any_type"])
        # Now and past for the person, and then for others where the language tells them apart.
        form = forms[past + (0 if is_you or len(forms) == 2 else 2)]
        who = self.name(source)
        sentence = form.format(
            who=who,
            to=self.name(target),
            type=spell_out(fact["type"]).lower(),
            detail=self._translate(detail),
            whose=self._write_possession(detail or (unnamed[1] if unnamed else ""), None if is_you else who),
        )
        return capitalise(sentence)

    def name(self, node: Row) -> str:
        if node.get("id") in self.selves:
            return str(self._words["you"])
        if unnamed := STAND_IN.fullmatch(node["name"] or ""):
            return self._write_possession(unnamed[1], unnamed[3])
        return str(node["name"] or self._words["unknown"])

    def _translate(self, detail: str) -> str:
        """An LLM gives a detail in English, whatever the language."""
        return str(self._words["details"].get(detail, detail))

    def _write_possession(self, word: str, owner: str | None) -> str:
        word = self._translate(word)
        forms = next(forms for ending, *forms in self._words["possessives"] if re.search(ending, word))
        return str(forms[owner is not None].format(word=word, owner=owner))


def write_facts(
    language: Language, nodes: list[Row], edges: list[Row], evidence: list[Row], corrections: list[Row]
) -> list[Group]:
    words, sentences = language.words["facts"], Sentences(language, nodes)
    said: dict[tuple[object, ...], list[Row]] = defaultdict(list)
    for row in evidence:
        fact = _read_fact(row)
        said[_identify(fact), bool(row["rejected_at"])].append(row)
    groups: dict[str, list[Entry]] = {name: [] for name in words["groups"]}

    def add(fact: Row, entry: Entry, *, past: bool, rejected: bool = False) -> None:
        current = "you" if fact["from"].get("id") in sentences.selves else "others"
        groups["rejected" if rejected else "past" if past else current].append(entry)

    displaced = {(edge["from"]["id"], edge["type"], edge["valid_to"]) for edge in edges}
    for edge in edges:
        rows = said.pop((_identify(edge), False), [])
        is_dated = (edge["from"]["id"], edge["type"], edge["valid_from"]) in displaced
        add(edge, _write_edge(language, sentences, edge, rows, is_dated=is_dated), past=bool(edge["valid_to"]))
    for (_, rejected), rows in said.items():
        fact, past = _read_fact(rows[-1]), not rows[-1]["holds"]
        if fact["type"] != NAMED or fact["from"]["id"] in sentences.selves or rejected:
            entry = Entry(f"{sentences.write(fact, past=past)}.", behind=_write_quotes(language, rows))
            add(fact, entry, past=past, rejected=bool(rejected))
    for row in corrections:
        fact = row | {side: {"name": row[side] or words["withheld"]} for side in ("from", "to")}
        sentence = sentences.write(fact, past=not row["holds"])
        groups["corrections"].append(Entry(f"{sentence}.", when=language.write_day(row["said_at"])))
    groups["names"] = list(filter(None, (_write_node(language, sentences, node) for node in nodes)))
    return [Group(words["groups"][name], _join_alike(entries)) for name, entries in groups.items()]


def _join_alike(entries: list[Entry]) -> list[Entry]:
    """Facts that were drawn from one sentence stand together above it."""
    joined: list[Entry] = []
    for entry in entries:
        if joined and entry.behind and replace(joined[-1], text="") == replace(entry, text=""):
            joined[-1].text += f"\n{entry.text}"
        else:
            joined.append(entry)
    return joined


def _read_fact(assertion: Row) -> Row:
    ends = assertion["restore"]
    return assertion | {"from": ends["from"], "to": ends["to"] or {"name": assertion["to"]}}


def _identify(fact: Row) -> tuple[str, ...]:
    return fact["from"]["id"], fact["type"], fact["to"].get("id") or fact["to"]["name"]


def _write_edge(language: Language, sentences: Sentences, edge: Row, rows: list[Row], *, is_dated: bool) -> Entry:
    """A fact is dated by when it was first said, which is when it began only if the words or a change tell so."""
    words, properties = language.words["facts"], dict(edge["properties"])
    detail = properties.pop(DETAIL_KEYS.get(edge["type"], ""), None)
    sentence = sentences.write(edge | {"detail": detail and str(detail)}, past=bool(edge["valid_to"]))
    is_dated |= any(row["happened_at"] == edge["valid_from"] for row in rows)
    start, end = (edge[side] and language.write_month(edge[side]) for side in ("valid_from", "valid_to"))
    if edge["type"] in EVENTS:
        period = "during" if is_dated else "undated"
    else:
        period = ("between" if is_dated else "until") if end else ("since" if is_dated else "undated")
    earlier = [
        words["earlier"].format(
            start=language.write_month(old["valid_from"]), end=language.write_month(old["valid_to"])
        )
        for old in edge["earlier"]
    ]
    return Entry(
        words["periods"][period].format(fact=sentence, start=start, end=end),
        notes=earlier + [language.words["shared"]] * (edge["scope"] == "shared"),
        details=list_details(properties, language),
        behind=_write_quotes(language, rows),
    )


def _write_quotes(language: Language, rows: list[Row]) -> list[Entry]:
    words, quotes = language.words["facts"], {}
    for row in rows:
        basis = "quoted" if row["quote"] else "entered" if row["extractor"] in DELIBERATE else "source_gone"
        basis = "quoted_speaker" if row["quote"] and row["speaker"] else basis
        when = words[basis].format(day=language.write_day(row["said_at"]), speaker=row["speaker"])
        text = f"“{row['quote']}”" if row["quote"] else _write_spellings(language, row)
        quotes[when, text] = Entry(text, when=when)
    return list(quotes.values())


def _write_spellings(language: Language, assertion: Row) -> str:
    """The names as they were given, if its nodes have since come to be called otherwise."""
    given = [assertion["restore"][f"{side}_name"] for side in ("from", "to")]
    other = [
        name for name in given if name not in ("", assertion["from"], assertion["to"]) and not STAND_IN.match(name)
    ]
    return f"{language.words['facts']['alias']} {', '.join(other)}" if other else ""


def _write_node(language: Language, sentences: Sentences, node: Row) -> Entry | None:
    aliases = [alias for alias in node["aliases"] if alias.casefold() != node["name"].casefold()]
    details = list_details(aliases, language, language.words["facts"]["alias"])
    details += list_details(node["properties"], language)
    return Entry(capitalise(sentences.name(node)), details=details) if details else None
