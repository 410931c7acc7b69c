"""Seeded, so that a failure can be repeated."""

import phonenumbers
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.privacy.scrubbing import normalise_identifier, scrub_json, scrub_text
from tests.support.effort import count_examples

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=count_examples(100, thorough=1000))


def matching(pattern):
    return st.from_regex(pattern, fullmatch=True)


def complete_card(body):
    total = sum(sum(divmod(int(digit) * (2 - index % 2), 10)) for index, digit in enumerate(reversed(body)))
    return body + str(-total % 10)


def complete_cpf(digits):
    for _ in range(2):
        digits += str(sum(int(digit) * weight for weight, digit in enumerate(reversed(digits), 2)) * 10 % 11 % 10)
    return "{}{}{}.{}{}{}.{}{}{}-{}{}".format(*digits)


@st.composite
def cards(draw):
    digits = complete_card(draw(matching(r"4[0-9]{14}|5[1-5][0-9]{13}|3[47][0-9]{12}|62[0-9]{16}")))
    gap = draw(st.sampled_from(["", " ", "-", "."]))
    return gap.join(digits[index : index + 4] for index in range(0, len(digits), 4))


@st.composite
def international_phones(draw):
    example = phonenumbers.example_number_for_type(
        draw(st.sampled_from(sorted(phonenumbers.SUPPORTED_REGIONS - {"SH", "TA", "AC", "NU", "TK"}))),
        draw(st.sampled_from([phonenumbers.PhoneNumberType.MOBILE, phonenumbers.PhoneNumberType.FIXED_LINE])),
    )
    layout = draw(st.sampled_from([phonenumbers.PhoneNumberFormat.E164, phonenumbers.PhoneNumberFormat.INTERNATIONAL]))
    return phonenumbers.format_number(example, layout)[:-2] + draw(matching("[0-9]{2}"))


emails = matching(r"[a-z][a-z0-9]{0,8}([._+-][a-z0-9]{1,8}){0,2}@[a-u][a-z0-9]{1,9}\.(com|org|com\.br|co\.uk|io)")
national_phones = matching(
    r"\([2-9][0-9]{2}\) [0-9]{3}-[0-9]{4}|[2-9][0-9]{2}-[0-9]{3}-[0-9]{4}|07[0-9]{3} [0-9]{6}"
    r"|\([14689][1-9]\) 9[0-9]{4}-[0-9]{4}"
)
cpfs = matching("[0-9]{9}").map(complete_cpf)
contacts = emails | national_phones | international_phones() | cpfs


@st.composite
def ibans(draw):
    country, body = draw(st.sampled_from([("DE", "[0-9]{18}"), ("GB", "[A-Z]{4}[0-9]{14}"), ("PT", "[0-9]{21}")]))
    body = draw(matching(body))
    check = 98 - int("".join(str(int(sign, 36)) for sign in f"{body}{country}00")) % 97
    value = f"{country}{check:02}{body}"
    return draw(st.sampled_from(["", " "])).join(value[index : index + 4] for index in range(0, len(value), 4))


self_evident = matching(
    r"[1-5][0-9]{2}-[0-9]{2}-[0-9]{4}|[0-9]{2}\.[0-9]{3}\.[0-9]{3}(/0001-[0-9]{2}|-[0-9X])|[0-9]{5}-[0-9]{3}"
    r"|[4-9][0-9](\.[1-9][0-9]){3}|AKIA[A-Z2-7]{16}|[1-9][0-9]{0,2} (Alder|Kings Mill) (Road|Ave)"
    r"|Rua (das Flores|Sete Lagoas), [1-9][0-9]{0,3}"
)
identifiers = contacts | cards() | ibans() | self_evident
LABELLED = {
    "passport": "[A-Z]{2}[0-9]{6}",
    "driver's license": "[A-Z][0-9]{7,12}",
    "CNH": "[0-9]{11}",
    "chave pix": "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    "date of birth": "(0[1-9]|1[0-2])/[12][0-8]/19[0-9]{2}",
    "senha": "[A-Z][a-z]{3,9}[!#@]?[0-9]{2,4}",
    "PIN": "[0-9]{4,6}",
    "API key": "[a-f][0-9][a-f][0-9a-f]{29}",
}


@st.composite
def disguised(draw, values):
    value = draw(values).replace(" ", draw(st.sampled_from(" \u00a0\u2009\u3000")))
    if draw(st.booleans()):
        value = "".join(chr(ord(sign) + 0xFEE0) if "!" <= sign <= "~" else sign for sign in value)
    cut = draw(st.integers(1, len(value) - 1))
    return value[:cut] + draw(st.sampled_from(["", "\u200b", "\u200d", "\u00ad", "\ufeff", "\0"])) + value[cut:]


fragments = st.sampled_from(
    [*" \n\0\u200b.-+()@/:<>_%x", " at ", " dot ", "phone ", "call ", "order ", "card ", "cpf ", "<BR_CPF>", "one "]
    + [f"{label} " for label in LABELLED]
)
jumbles = st.lists(fragments | identifiers | matching("[0-9]{1,8}") | st.text(max_size=3), max_size=12).map("".join)


@seeded
@given(
    st.sampled_from(["", "Here: ", "anota aí, ", "line one\n", '"']),
    disguised(identifiers),
    st.sampled_from(["", ".", ", obrigada", " if needed", '"', "\nnext line"]),
)
def test_a_generated_identifier_never_survives(before, value, after):
    scrubbed = scrub_text(before + value + after)

    (finding,) = scrubbed.findings
    assert scrubbed == f"{before}<{finding.type}>{after}"


@seeded
@given(st.data(), st.sampled_from(sorted(LABELLED)), st.sampled_from([": ", " is ", " é ", " "]))
def test_a_generated_value_never_survives_its_label(data, label, link):
    scrubbed = scrub_text(f"{label}{link}{data.draw(disguised(matching(LABELLED[label])))}, thanks")

    (finding,) = scrubbed.findings
    assert scrubbed == f"{label}{link}<{finding.type}>, thanks"


@seeded
@given(st.lists(identifiers, min_size=2, max_size=5), st.sampled_from([", ", "\n", " and ", "; "]))
def test_each_identifier_in_a_list_is_a_finding_of_its_own(values, gap):
    assert [finding.value for finding in scrub_text(gap.join(values)).findings] == values


@seeded
@given(jumbles)
def test_scrubbing_twice_changes_nothing_more(text):
    once = scrub_text(text)

    assert scrub_text(once) == once


@seeded
@given(st.dictionaries(jumbles, jumbles | st.integers(), max_size=3))
def test_json_keeps_every_entry_and_is_stable(value):
    once = scrub_json(value)

    assert len(once) == len(value)
    assert scrub_json(once) == once


@seeded
@given(jumbles)
def test_putting_the_findings_back_gives_the_text_as_typed(text):
    scrubbed = scrub_text(text)

    for finding in reversed(scrubbed.findings):
        assert text[finding.start : finding.end] == finding.value
        text = f"{text[: finding.start]}<{finding.type}>{text[finding.end :]}"
    assert scrubbed == text.replace("\0", "")


@seeded
@given(st.data(), contacts)
def test_a_disguise_does_not_change_the_match_keys(data, value):
    keys = normalise_identifier(value)

    assert keys
    assert normalise_identifier(data.draw(disguised(st.just(value)))) == keys
