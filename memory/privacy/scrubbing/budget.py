"""Caps the reading that one input may cause, so that time stays in proportion to its length whatever it holds."""

from .results import ScrubError

# Enough to read a text, read it again to see that nothing is left, and return to a few places after that.
READINGS = 2.5
# Lets a short text be read many more times.
SPARE_CHARACTERS = 30_000


class Budget:
    """Counts characters, not seconds, so that a busy machine refuses nothing that an idle one accepts."""

    def __init__(self) -> None:
        self.left: float = SPARE_CHARACTERS

    def allow(self, length: int) -> None:
        self.left += READINGS * length

    def spend(self, length: int) -> None:
        self.left -= length
        if self.left < 0:
            raise ScrubError(
                "The text holds too many identifiers run together, or among invisible characters, to be scrubbed with "
                "certainty. Send it in shorter parts."
            )
