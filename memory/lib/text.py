import re
import unicodedata

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def replace_half_characters(text: str) -> str:
    """One for one, so that offsets into the text stay true."""
    return _HALF_CHARACTER.sub("\ufffd", text)


def loosen(name: str) -> str:
    """The same for names that differ only by case, spaces or Unicode form."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def clean_text(text: str) -> str:
    """Without NUL bytes and halves of characters, which neither PostgreSQL nor UTF-8 can hold."""
    return replace_half_characters(text.replace("\0", ""))
