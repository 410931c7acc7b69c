"""Cutting CSV into records, so that a quote that is never closed neither swallows rows nor makes rows out of prose."""

import csv
import re
from collections.abc import Iterator

from shirube_site.integrations.transfer.readers.speakers import read_role
from shirube_site.integrations.transfer.rows import Contents, Place

# After each the reader starts again further down, which could otherwise take quadratic time.
MAX_QUOTING_ERRORS = 100
# How many lines show what the table's rows look like.
SAMPLE_LINES = 500
UNPAIRED = 'Its quotes do not pair up. Close the quote, and inside a quoted cell write a quote as "".'

_CLASSES = [re.compile(pattern) for pattern in (r"[^\W\d]", r"\d", r"\s", r"[^\w\s]")]

# A cell that is too long must fail as one row, by the API's limit, and not break the reader off in its middle.
csv.field_size_limit(2**31 - 1)


class Table:
    def __init__(self, lines: list[str], delimiter: str, header_line: int, width: int, text_column: int) -> None:
        self.lines, self.delimiter, self.header_line = lines, delimiter, header_line
        self.width, self.text_column = width, text_column
        # What the table's rows look like.
        self.widths = {width}
        self.spacings: set[tuple[bool, ...]] = set()
        self.shapes: set[tuple[int, ...]] = set()
        self._study_rows()

    def read_records(self, contents: Contents) -> Iterator[tuple[int, list[str]]]:
        """Each record with its first line."""
        done = self.header_line
        for _ in range(MAX_QUOTING_ERRORS):
            start = done
            rest = (self.lines[at] for at in range(start, len(self.lines)))
            reader = csv.reader(rest, delimiter=self.delimiter, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    line, done = done + 1, start + reader.line_num
                    if line == done or self._is_one_record(contents, line, done):
                        yield line, cells
            except csv.Error:
                done = self._skip_broken(contents, done + 1)
            else:
                return
        contents.refuse(Place(done + 1), "The file was not read from here on: too many rows have stray quotes.")

    def _is_one_record(self, contents: Contents, first: int, last: int) -> bool:
        """A later quote, as in 27", can close an open one by accident. That is valid CSV, so only its look tells."""
        if self.width == 1:
            if not any(note.startswith("A quoted cell") for note in contents.notes):
                contents.note(f"A quoted cell runs from line {first} to line {last}. Check that it is one memory.")
            return True
        inner = [self._split(line) for line in self.lines[first:last] if line.strip(f'"{self.delimiter} \n')]
        are_rows = 0 < len(inner) <= 2 * sum(map(self._is_like_a_row, inner))
        if not (are_rows and self._is_like_a_row(self._split_opening(self.lines[first - 1]))):
            return True
        contents.refuse(
            Place(first),
            f"A quote opens here and closes only on line {last}, past what look like other rows. None of these lines "
            "was read. Close the quote or, if it is all one cell, begin its other lines with a space.",
        )
        return False

    def _skip_broken(self, contents: Contents, first: int) -> int:
        """The last line of a record whose quotes are wrong. Its text may go on below its first."""
        last = first
        for at in range(first, len(self.lines)):
            if self.lines[at].strip():
                if self._could_start_a_row(self.lines[at]):
                    break
                last = at + 1
        contents.refuse(Place(first), UNPAIRED + (f" It was skipped down to line {last}." if last > first else ""))
        return last

    def _split(self, line: str) -> list[str]:
        return next(csv.reader([line.rstrip("\n").removesuffix('"')], delimiter=self.delimiter), [])

    def _split_opening(self, line: str) -> list[str]:
        """As it would be if its quote had been meant to close on it. Any extra cells are then parts of the text."""
        cells, after = line.rstrip("\n").replace('"', "").split(self.delimiter), self.text_column + 1
        del cells[after : after + max(len(cells) - self.width, 0)]
        return cells

    def _study_rows(self) -> None:
        lines = self.lines[self.header_line : self.header_line + SAMPLE_LINES]
        reader, at = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True), 0
        for cells in reader:
            if any(cells):
                self.widths.add(len(cells) if reader.line_num == at + 1 else self.width)
                self.spacings.add(_find_spacing(self._split(lines[at])))
                self.shapes |= self._find_shapes(cells)
            at = reader.line_num

    def _could_start_a_row(self, line: str) -> bool:
        cells = self._split(line)
        opens_a_cell = line.count('"') % 2 and (line.startswith('"') or f'{self.delimiter}"' in line)
        is_whole = len(cells) == self.width or (len(cells) in self.widths and self._is_like_a_row(cells))
        return bool(opens_a_cell) or self.width == 1 or (is_whole and _find_spacing(cells) in self.spacings)

    def _is_like_a_row(self, cells: list[str]) -> bool:
        if len(cells) not in self.widths or _find_spacing(cells) not in self.spacings:
            return False
        shapes = self._find_shapes(cells)
        has_text = any(cells[self.text_column : self.text_column + 1])
        return has_text and 0 < len(shapes) <= 2 * len(shapes & self.shapes)

    def _find_shapes(self, cells: list[str]) -> set[tuple[int, ...]]:
        """For each cell but the text: its column, whether it is a role, and the kinds of character in it."""
        return {
            (column, bool(read_role(cell)), *(bool(kind.search(cell.strip())) for kind in _CLASSES))
            for column, cell in enumerate(cells)
            if cell and column != self.text_column
        }


def _find_spacing(cells: list[str]) -> tuple[bool, ...]:
    """Prose has a space after its commas, and most tables have none."""
    spaced = [cell.startswith(" ") for cell in cells]
    return any(spaced[:1]), any(spaced[1:])
