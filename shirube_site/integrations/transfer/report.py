"""What an import did, or would do. It holds counts, places and causes, and nothing from the file."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from shirube_site.integrations.transfer.rows import Contents, Kind

OUTCOMES = ADDED, REPEATED, EXPIRED, ERASED = "added", "repeated", "expired", "erased"
# A file with the wrong header has a problem on every line. More of them tell nothing new.
PROBLEMS_SHOWN = 200


@dataclass
class Report:
    contents: Contents
    dry_run: bool
    counts: dict[Kind, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    # Why the import ended before the file did.
    stopped: str = ""

    def total(self, outcome: str) -> int:
        return sum(counts[outcome] for counts in self.counts.values())

    @property
    def source(self) -> str:
        return ", ".join(filter(None, [self.contents.format, self.contents.encoding]))

    @property
    def table(self) -> list[tuple[str, list[int]]]:
        kinds = (kind for kind in Kind if kind in self.counts)
        return [(kind.value, [self.counts[kind][outcome] for outcome in OUTCOMES]) for kind in kinds]

    @property
    def notes(self) -> list[str]:
        notes = [f"Skipped {count:,} {reason}." for reason, count in self.contents.skipped.items()]
        if self.total(ERASED):
            notes.append("Erased rows belong to someone who was forgotten, and are undated or from before that.")
        return notes + self.contents.notes

    @property
    def problems(self) -> list[str]:
        problems = sorted(self.contents.problems, key=lambda problem: problem.place.line)
        more = len(problems) - PROBLEMS_SHOWN
        return [*map(str, problems[:PROBLEMS_SHOWN]), *([f"And {more:,} more."] if more > 0 else [])]

    @property
    def summary(self) -> str:
        added, bad = self.total(ADDED), len(self.contents.problems)
        rows = f"{added:,} row{'s' * (added != 1)}"
        done = f"Dry run: {rows} would be added. Nothing was stored." if self.dry_run else f"Added {rows}."
        return done + (f" {bad:,} could not be imported." if bad else "")
