"""Turning a refusal that was written for a program into one for staff.

No field is named here. The page's script puts the input's own label before each problem.
"""

import re
from typing import Any

from rest_framework.exceptions import ValidationError

from memory.api.errors import list_problems
from memory.lib.errors import Conflict, NotFound, ShirubeError
from memory.privacy.scrubbing import ScrubError

MOST_PROBLEMS = 3
BY_CODE = {
    "wrong_state": "This request has moved on since the page was loaded. Reload it.",
    "new_data": "More of their data has just arrived. Reload the page to see what.",
    "new_match": "Another subject now matches this request. Reload the page, and say whom it covers.",
    "second_approver_needed": "Someone else must approve this request first.",
    "node_exists": "Another node already has this type and name. Merge the two instead.",
}
# Django REST Framework's own sentences.
BY_PATTERN = {
    r"This field (is required|may not be (blank|null)).*": "Fill this in.",
    r"Date(time)? has wrong format.*": "Give a date, such as 2026-03-31.",
    r"A valid integer is required.": "Give a whole number.",
    r"Must be a valid UUID.|.* is not a valid choice.|Choose one of .* /graph/settings.": "Choose one from the list.",
    r"Ensure this value is greater than or equal to (.+)": r"Give at least \1",
    r"Ensure this value is less than or equal to (.+)": r"Give at most \1",
    r"Ensure this field has (.+) characters.": r"Use \1 characters.",
    r"Ensure this field has (.+) elements.": r"Give \1 entries.",
}
UNSCRUBBED = "The text could not be checked for personal data, so nothing was stored. Shorten it, and try again."

Refusal = ShirubeError | ValidationError | ScrubError


class ChangedMeanwhile(Conflict):
    def __init__(self, seen: str) -> None:
        super().__init__(
            "Someone changed this after you opened the page, so nothing was saved. What you typed is still here."
        )
        # With this in place of its own, the form overwrites that change on purpose.
        self.seen = seen


def _reword(problem: str) -> str:
    for pattern, plain in BY_PATTERN.items():
        if match := re.fullmatch(pattern, problem):
            return match.expand(plain)
    return problem


def describe_refusal(error: Refusal) -> tuple[int, dict[str, Any]]:
    """The status, and the answer: `error` is all that is wrong, and `fields` the same by input, if it concerns any."""
    if isinstance(error, ScrubError):
        return 400, {"error": UNSCRUBBED}
    if isinstance(error, ChangedMeanwhile):
        return 409, {"error": error.message, "seen": error.seen}
    if isinstance(error, NotFound):
        return 404, {"error": f"That {error.noun} is no longer there. Reload the page to see what is."}
    status, fields = (400, list_problems(error)) if isinstance(error, ValidationError) else (error.status, error.fields)
    if not fields and isinstance(error, ShirubeError):
        return status, {"error": BY_CODE.get(error.code, error.message)}
    problems = {path: _reword(each[0]) for path, each in list((fields or {}).items())[:MOST_PROBLEMS]}
    return status, {"error": " ".join(dict.fromkeys(problems.values())), "fields": problems}
