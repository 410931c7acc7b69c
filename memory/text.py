import re

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def clean_text(text: str) -> str:
    """Without NUL bytes and halves of characters, which neither PostgreSQL nor UTF-8 can hold."""
    return _HALF_CHARACTER.sub("\ufffd", text.replace("\0", ""))
