"""The figures of a run, as a Markdown table and as a JSON file that is rewritten after each one."""

import json
import os
import platform
import re
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

import psutil

VERDICTS = {True: "yes", False: "**no**", None: ""}


@dataclass(frozen=True)
class Target:
    text: str
    limit: float
    is_minimum: bool = False

    def is_met(self, value: float) -> bool:
        return value >= self.limit if self.is_minimum else value <= self.limit


@dataclass(frozen=True)
class Row:
    measure: str
    figure: str
    value: float
    target: str
    met: bool | None


def describe_hardware() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}, Python {platform.python_version()}"
    )


@dataclass
class Report:
    hardware: str
    path: Path | None = None
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    seconds: dict[str, int] = field(default_factory=dict)

    def add(self, measure: str, figure: object, value: float, target: Target | None = None) -> None:
        """`value` is the number in the figure that the target is about."""
        met = target.is_met(value) if target else None
        self.rows.append(Row(measure, str(figure), value, target.text if target else "", met))
        print(f"  {measure}: {figure}", file=sys.stderr, flush=True)
        self.save()

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
            self.save()

    def save(self) -> None:
        if self.path:
            content = {name: value for name, value in asdict(self).items() if name != "path"}
            self.path.write_text(json.dumps(content, indent=2) + "\n")

    def format(self) -> str:
        table = [f"| {row.measure} | {row.figure} | {row.target} | {VERDICTS[row.met]} |" for row in self.rows]
        heading = ["| Measure | Figure | Target | Met |", "|---|---|---|---|"]
        notes = [f"- {note}" for note in self.notes]
        return "\n".join([f"On {self.hardware}.", "", *heading, *table, "", *notes])
