"""Where one name starts and ends. Each reader takes a position, and gives the name found there or None."""

from dataclasses import replace

from graphapp.extraction.names import Technology, fold, load_technologies
from graphapp.extraction.rules.lexicon import BASIC, COMMON, KNOWN
from graphapp.extraction.rules.mentions import (
    ORGANIZATION,
    PERSON,
    PLACE,
    PREFERENCE,
    PROJECT,
    ROLE,
    TEAM,
    TECHNOLOGY,
    Mention,
    Phrase,
)
from graphapp.extraction.rules.tokens import Sentence

_LONGEST_NAME = 6
_LONGEST_LOWER_CASE = 4
# With no capital to go by, a word this common is not taken for such a name. Projects are called all manner of things.
_WORD_RANKS = {PERSON: BASIC, ORGANIZATION: COMMON, PLACE: COMMON, TECHNOLOGY: KNOWN}


def read_known_technology(sentence: Sentence, at: int) -> tuple[Technology, Phrase] | None:
    known = load_technologies()
    for end in range(min(at + 3, len(sentence.words)), at, -1):
        technology = known.get(" ".join(sentence.words[at:end]))
        if technology:
            mention = Mention(TECHNOLOGY, sentence.spell(at, end), plain=True)
            # "Python 3.12" is still Python.
            return technology, Phrase((mention,), end + sentence.word(end).removeprefix("v").replace(".", "").isdigit())
    return None


def read_name(sentence: Sentence, at: int, type: str, *, stops: str = "", introduced: bool = False) -> Phrase | None:
    """A proper name, with or without capitals. It ends before a word of the list `stops`."""
    if at >= len(sentence.tokens):
        return None
    if sentence.tokens[at].title:
        return Phrase((Mention(type, sentence.spell(at, at + 1), plain=True),), at + 1)
    if type in (PROJECT, PERSON) and _is_software(sentence, at):
        return Phrase((Mention(type, sentence.spell(at, at + 1), plain=True),), at + 1) if type == PROJECT else None
    end = _find_capitals_end(sentence, at)
    if type == PERSON and "of" in sentence.words[at:end]:
        return None
    if end > at and stops:
        end -= end - at > 1 and sentence.has(end - 1, stops)
    # Any word has a capital at the start of a sentence, and so does any word that is shouted.
    plain = end > at and (at > 0 or end > 1) and not sentence.shouted
    is_before_verb = sentence.word(end) in sentence.language.statements and end > at
    if end == at or (at == 0 and end == 1 and type != PERSON and not is_before_verb):
        end = _trim_run(sentence, at, _find_run_end(sentence, at, stops, connectors="name_connectors"), stops)
    if end == at or sentence.words[at].isdigit():
        return None
    words = sentence.words[at:end]
    if type == PERSON and sentence.has(at, "given_names"):
        plain = plain or words[0] not in sentence.language.ordinary
    introduced = introduced or bool(stops and sentence.has(end, stops))
    if introduced:
        is_domain = type in (TEAM, PROJECT) and sentence.has(at, "domains")
        if not plain and not is_domain and all(sentence.language.has(word, "vague", "adjectives") for word in words):
            return None
    elif (type in (PLACE, PROJECT) and _is_numbered(sentence, at, end)) or not (
        plain or _could_be_name(sentence, at, end, type)
    ):
        return None
    if type == PERSON and not plain and words[0].endswith(sentence.language.endings["adjectives"]):
        return None
    return Phrase((Mention(type, sentence.spell(at, end), plain=plain or introduced),), end)


def read_role(sentence: Sentence, at: int, *, any_words: bool) -> Phrase | None:
    """A job title. Unless `any_words`, its head has to be a known one: "a nurse", but not "a bit lost"."""
    start = sentence.skip(sentence.skip(at, "articles", "indefinites", limit=1), "role_padding")
    end = _find_run_end(sentence, start, "", connectors="role_connectors")
    if _continues_title(sentence, end) and end > start:
        end += 2
    # In "our designer Lucia" the title ends at the name.
    end = next((index for index in range(start + 1, end) if sentence.has(index, "given_names")), end)
    # "CEO of Oxbow" names a company; "head of Sales" does not.
    end = next(
        (
            index + 1
            for index in range(start, end)
            if (sentence.has(index, "chiefs") or sentence.has(index - 2, "chiefs"))
            and sentence.has(index + 1, "role_connectors")
            and sentence.is_capitalised(index + 2)
            and not sentence.has(index, "bare_roles")
        ),
        end,
    )
    heads = [index for index in range(start, end) if _is_role(sentence, index)]
    if end == start or any(sentence.has(index, "not_roles") for index in range(start, end)):
        return None
    if heads and "head_first" in sentence.language.traits:
        if heads[0] > start and not any_words and not sentence.has(start, "role_prefixes"):
            return None
    elif heads:
        connectors = [index for index in range(start, end) if sentence.has(index, "role_connectors")]
        if connectors and connectors[0] - 1 not in heads:
            return None  # "a friend of the manager"
        if not connectors:
            if end > heads[-1] + 1 and not sentence.is_capitalised(heads[-1] + 1) and end - heads[-1] == 2:
                return None  # "a teacher favourite": the job is not the head.
            end = heads[-1] + 1
    elif not any_words or all(sentence.has(index, "vague", "people") for index in range(start, end)):
        return None
    if sentence.has(end - 2, "belongings") and sentence.has(end - 1, "bare_roles"):
        return None
    if sentence.word(end) == "'s" or (
        sentence.has(start, "bare_roles") and (end == start + 1 or sentence.has(start, "owners"))
    ):
        return None
    return Phrase((Mention(ROLE, sentence.spell(start, end), plain=bool(heads)),), end)


def _continues_title(sentence: Sentence, at: int) -> bool:
    """ "Professor do ensino" goes on, but "analista da Aroeira" and "analista do time" have ended."""
    if sentence.has(at - 1, "specialists") and sentence.has(at, "before_places"):
        return sentence.is_open(at + 1) and not sentence.is_capitalised(at + 1) and not sentence.has(at + 1, "places")
    if not (sentence.cased and "head_first" in sentence.language.traits and sentence.has(at, "name_connectors")):
        return False
    is_group = sentence.has(at + 1, "team_words", "project_words", "organization_words")
    is_word = sentence.language.is_word(sentence.word(at + 1), COMMON) and not sentence.is_capitalised(at + 1)
    return is_word and not is_group and (sentence.is_open(at + 1) or sentence.has(at + 1, "noun_verbs"))


def read_plural_role(sentence: Sentence, at: int) -> Phrase | None:
    """A title that several people share, named in the singular: "data engineers", "analistas de dados"."""
    for index in range(at, min(at + _LONGEST_LOWER_CASE, len(sentence.words))):
        token = sentence.tokens[index]
        for ending in sentence.language.endings["plurals"]:
            if token.word.endswith(ending) and sentence.language.has(token.word.removesuffix(ending), "roles"):
                tokens = list(sentence.tokens)
                tokens[index] = token._replace(word=token.word.removesuffix(ending), end=token.end - len(ending))
                return read_role(replace(sentence, tokens=tokens), at, any_words=False)
    return None


def read_liking(sentence: Sentence, at: int) -> Phrase | None:
    """Something liked in general. "That idea" and "your painting" point at the moment, so they are not."""
    language = sentence.language
    at = sentence.skip(at, "praise", limit=1)
    if sentence.has(at, "articles") and (sentence.is_capitalised(at + 1) or "names_take_articles" in language.traits):
        at += 1
        if not sentence.is_capitalised(at) and not read_known_technology(sentence, at):
            return None
    if known := read_known_technology(sentence, at):
        technology, phrase = known
        is_everyday = technology.ambiguous and not sentence.is_capitalised(at) and sentence.has(at, "everyday")
        if not is_everyday and (not sentence.is_open(phrase.end) or sentence.has(phrase.end, "technology_words")):
            return phrase
    if sentence.is_capitalised(at) and sentence.tokens[at].title:
        return None if sentence.has(at, "determiners", "thing_pronouns") else read_name(sentence, at, PREFERENCE)
    end = max(
        _find_capitals_end(sentence, at), _find_run_end(sentence, at, "after_likings", connectors="liking_connectors")
    )
    if end == at or sentence.has(at, "light_verbs") or sentence.word(at).isdigit():
        return None
    head = at if "head_first" in language.traits else end - 1
    is_vague = language.has_form(sentence.words[head], language.lists["vague"]) or (
        end == at + 1 and sentence.has(at, "transitives")
    )
    # "Bullet points" and "short answers" are things, but not "good points".
    is_compound = sentence.words[head] not in language.lists["vague"] and not sentence.has(at, "adjectives", "vague")
    is_described = end > at + 1 and (is_compound or sentence.has(head, "describable"))
    if (is_vague and not is_described) or sentence.has(head, "people"):
        return None
    if sentence.has(at, "vague") and _is_numbered(sentence, at, end):
        return None
    is_language = sentence.has(at, "languages") and sentence.is_capitalised(at)
    if end == at + 1 and sentence.has(at, "adjectives", "given_names") and not is_language:
        return None
    # What follows can narrow it: "meetings on Mondays", "people who shout", "teaching my son".
    if (sentence.is_open(end) and not sentence.has(end, "after_likings")) or sentence.word(end) == "'s":
        return None
    narrowing = ("prepositions", "relatives", "articles", "indefinites", "possessives", "determiners", "pronouns")
    in_company = sentence.has(end, "companions") and sentence.has(sentence.skip(end + 1, "articles", "own"), "people")
    if sentence.has(end, *narrowing, "you", "times") and not sentence.has(end, "after_likings") and not in_company:
        return None
    if sentence.has(end, "question_words") and not sentence.has(end + 1, "inverted", "you"):
        return None
    if sentence.has(end, "thing_pronouns") and not sentence.has(end + 1, "auxiliaries", "verbs"):
        return None
    return Phrase((Mention(PREFERENCE, sentence.spell(at, end), plain=sentence.is_capitalised(at)),), end)


def looks_coined(name: str) -> bool:
    """Whether a name has a shape that no ordinary word has: "fnord-api", "QuarkleDB", "s3fs"."""
    return not fold(name).replace(" ", "").isalpha() or any(letter.isupper() for letter in name.split()[0][1:])


def _is_software(sentence: Sentence, at: int) -> bool:
    """Such a name needs no capital: "billing-api", "auth_gateway"."""
    *qualifiers, head = sentence.word(at).replace("_", "-").split("-")
    is_adjective = any(sentence.language.has(word, "adjective_prefixes") for word in qualifiers[:1])
    return bool(qualifiers) and sentence.language.has(head, "software_parts") and not is_adjective


def _is_numbered(sentence: Sentence, at: int, end: int) -> bool:
    """One of a series, not a name: "Chapter 3", "Building C", "option B"."""
    label = sentence.word(at + 1)
    is_label = end == at + 2 and (len(label) == 1 or label[0].isdigit())
    return is_label and sentence.has(at, "common", "vague") and not sentence.has(at, "leading_kinds")


def _is_role(sentence: Sentence, at: int) -> bool:
    return sentence.has(at, "roles") or sentence.word(at).endswith(sentence.language.endings["roles"])


def _find_capitals_end(sentence: Sentence, at: int) -> int:
    opens_title = at > 0 and sentence.has(at, "determiners") and sentence.is_capitalised(at + 1)  # Three Rivers

    def continues(index: int) -> bool:
        if not sentence.is_capitalised(index):
            return False
        # A given name can be a grammar word too ("Will", "May"), as can a later word of a title.
        is_name = sentence.has(index, "given_names") or (
            sentence.tokens[index].text.istitle() and (index > at or sentence.has(index, "name_openers") or opens_title)
        )
        never = ("speaker", "we", "you", "times", "interjections", "thing_pronouns", "person_pronouns")
        return sentence.is_open(index) or (is_name and not sentence.has(index, *never))

    end = at
    while end < at + _LONGEST_NAME:
        joined = sentence.skip(end, "name_connectors", "capital_connectors", limit=2) if end > at else end
        joined += sentence.words[end : end + 2] == ["of", "the"] and end > at  # "Lord of the Rings"
        if continues(end) or (end > at and _is_number_of_name(sentence, end)):
            end += 1
        elif joined > end and continues(joined) and _may_join(sentence, at, end):
            end = joined + 1
        else:
            break
    return end


def _may_join(sentence: Sentence, at: int, connector: int) -> bool:
    """ "Bank of Ireland" is one name, but "Ana of Acme" and "Go & Rust" are two."""
    if read_known_technology(sentence, at) or read_known_technology(sentence, connector + 1):
        return False
    return not (sentence.word(connector) == "of" and sentence.has(at, "given_names"))


def _is_number_of_name(sentence: Sentence, at: int) -> bool:
    is_number = sentence.word(at).removeprefix("v").replace(".", "").isdigit()
    return is_number and not sentence.has(at + 1, "units")


def _find_run_end(sentence: Sentence, at: int, stops: str, *, connectors: str) -> int:
    """The end of a run of words that are not grammar."""

    def continues(index: int) -> bool:
        if sentence.has(index, "name_openers") and connectors == "name_connectors":
            return index == at and sentence.is_open(index + 1)
        if sentence.has(index, "noun_verbs"):
            return index > at and connectors == "liking_connectors" and sentence.is_boundary(index + 1)
        if sentence.word(index)[:1].isdigit() and sentence.has(index + 1, "units"):
            return False
        return sentence.is_open(index) and not (stops and index > at and sentence.has(index, stops))

    end, count = at, 0
    while count < _LONGEST_LOWER_CASE:
        joined = sentence.skip(end, connectors, limit=2) if end > at else end
        if not continues(joined):
            break
        # "risco da Carambola" is a team and then its company; "analista de dados" and "head of HR" are one title each.
        changes_case = sentence.is_capitalised(joined) and not sentence.is_capitalised(at)
        is_another = changes_case or read_known_technology(sentence, joined) if joined > end else False
        if is_another and connectors == "name_connectors":
            break
        end, count = joined + 1, count + 1
    return end


def _trim_run(sentence: Sentence, start: int, end: int, stops: str) -> int:
    """Where a name in lower case gives way to the next clause: "velmont nice to meet you", "skiff skiff is down"."""
    language = sentence.language
    if stops and sentence.has(end, stops):
        return end
    for at in range(start + 1, end):
        is_strange = not language.is_word(sentence.words[at - 1], KNOWN) and not sentence.has(at - 1, "name_openers")
        is_prose = language.is_word(sentence.words[at], BASIC) and not sentence.has(at, "name_parts", "name_connectors")
        # A noun after a name makes it a mere description: "velmont tickets".
        is_clause = sentence.has(at, "adjectives", "commands") or not sentence.is_boundary(at + 1)
        if sentence.words[at] == sentence.words[at - 1] or (is_strange and is_prose and is_clause):
            return at
    return end


def is_known_place(sentence: Sentence, phrase: Phrase) -> bool:
    return sentence.language.has(fold(phrase.mentions[0].name).replace(" ", "+"), "places")


def _could_be_name(sentence: Sentence, start: int, end: int, type: str) -> bool:
    """Whether words that have no telling capital are a name all the same."""
    language, words = sentence.language, sentence.words[start:end]
    if " ".join(words).replace(" ", "+") in language.lists["places"]:
        return True
    if end - start >= _LONGEST_LOWER_CASE and sentence.is_open(end) and not sentence.has(end, "noun_verbs"):
        return False  # The run was cut short: it is prose.
    if len(words) == 1 and type in _WORD_RANKS and language.is_word(words[0], _WORD_RANKS[type]):
        return False
    if (
        type == PLACE
        and all(language.is_word(word, BASIC) for word in words)
        and not language.has(words[-1], "name_parts")
    ):
        return False
    is_inflected = words[-1].endswith(language.endings["inflections"]) and not sentence.is_capitalised(start)
    if (
        is_inflected
        and all(language.is_word(word, COMMON) for word in words)
        and not sentence.has(end - 1, "name_parts")
    ):
        return False
    if all(language.is_ordinary(word) or word.isdigit() for word in words):
        return False
    head = words[0] if "head_first" in language.traits else words[-1]
    if len(words) > 1 and (language.has_form(head, language.lists["vague"]) or language.has(head, "people")):
        return False
    takes_object = len(words) > 1 or sentence.has(end, "articles", "indefinites", "possessives", "determiners")
    return not (takes_object and words[0].endswith(language.endings["verbs"]))
