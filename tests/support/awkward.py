"""Values that JSON allows and that code forgets, put in turn into each place of a good request."""

import random

TEXTS = ["", " ", "\0", "a\0b", "\ud800", "é" * 255, "😀" * 255, "%_\\'\"", "*", "@user", "zan@example.org", "nan", "٣"]
TIMES = ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2999-12-31T23:59:59", "1900-01-01", "2025-02-30"]
NUMBERS = [-1, 0, 0.5, 2**31, 2**63, 10**400, 1e308]
SHAPES = [
    None,
    True,
    [],
    {},
    [[]],
    [None],
    [{}],
    ["\0"],
    ["\ud800"],
    {"\0": "\0"},
    {"\ud800": "\ud800"},
    {"a": 10**400},
]
AWKWARD = [*TEXTS, *TIMES, *NUMBERS, *SHAPES]


def list_variants(good):
    """Copies of an object or a list, each with one value replaced, at any depth."""
    for key, inner in good.items() if isinstance(good, dict) else enumerate(good):
        for value in [*AWKWARD, *(list_variants(inner) if isinstance(inner, dict | list) else ())]:
            variant = good.copy()
            variant[key] = value
            yield variant


def pick(variants, count):
    variants = list(variants)
    return random.Random(len(variants)).sample(variants, min(count, len(variants)))
