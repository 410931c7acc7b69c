"""Before Python 3.11.5, `(?:ab)*+` keeps what a failed last round consumed, and Debian 12 has 3.11.2.

Identifiers then slip through. `(?>ab)*+` means the same and is right everywhere.
"""

import re
import sys
from re import _constants as codes
from re import _parser as parser

from memory.privacy.scrubbing import warm_up
from tests.support.routes import walk

ONE_STEP = {codes.ATOMIC_GROUP, codes.IN, codes.LITERAL, codes.NOT_LITERAL, codes.ANY}


def is_unsafe(part):
    if isinstance(part, tuple) and part and part[0] is codes.POSSESSIVE_REPEAT:
        body = part[1][2]
        if len(body) != 1 or body[0][0] not in ONE_STEP:
            return True
    return isinstance(part, tuple | list | parser.SubPattern) and any(map(is_unsafe, part))


def find_patterns(value, depth=4):
    if isinstance(value, re.Pattern):
        yield value
    elif depth and isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from find_patterns(inner, depth - 1)


def test_the_check_tells_the_two_forms_apart():
    assert [is_unsafe(parser.parse(text)) for text in ("x(y|(?:ab)*+)", "x(y|(?>ab)*+)", "a++")] == [True, False, False]


def test_no_pattern_repeats_a_plain_group_possessively():
    warm_up()
    list(walk())  # Imports every view and reader.
    own = [module for name, module in sys.modules.items() if name.startswith(("memory", "graphapp", "shirube_site"))]
    patterns = list(find_patterns([vars(module) for module in own]))
    assert len(patterns) > 50
    assert [each.pattern for each in patterns if is_unsafe(parser.parse(each.pattern, each.flags))] == []
