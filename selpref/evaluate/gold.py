"""Gold files: their cells checked and spelled as the lexicon's are, and faults named by line."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from selpref.arrays import Flags, Floats, Ints
from selpref.columns import codes, encoded, is_in, position_in, with_columns
from selpref.errors import InputError
from selpref.formats.delimited import column_name, read_local
from selpref.formats.tables import ALIASES, slot_and_prep
from selpref.formats.words import choose, rewritten
from selpref.grouping import lookup
from selpref.taxonomy import Taxonomy
from selpref.tuples import SLOTS

GoldPath = str | os.PathLike[str]
_TRUTH = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "+"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "-"), False),
}


class GoldFile:
    """The rows of a gold file. An optional column that the file lacks is empty."""

    def __init__(
        self, path: GoldPath, required: Sequence[str], optional: Sequence[str], encoding: str
    ) -> None:
        self.path = os.fspath(path)
        cells = read_local(self.path, required, optional, ALIASES, encoding)
        is_header = np.all([_each(cells[name], column_name) == name for name in required], 0)
        cells = cells.filter(~is_header)  # joining files repeats it
        if not len(cells):
            raise InputError(f"{self.path}: the file has no rows below its header.")
        absent = {name: pa.repeat("", len(cells)) for name in optional if name not in cells.column_names}
        self.cells = with_columns(cells, **absent)
        for name in required:
            self.refuse(is_in(cells[name], ""), name, f"the cell for {name!r} is empty")

    def error(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.cells['line'][row]}: {cause}")

    def refuse(self, wrong: Flags, column: str, cause: str) -> None:
        """Stop at the first wrong row. `{}` in the cause stands for its cell."""
        if wrong.any():
            row = int(wrong.argmax())
            raise self.error(row, cause.replace("{}", repr(self.cells[column][row].as_py()[:80])) + ".")

    def converted(self, column: str, convert: Callable[[str], Any]) -> np.ndarray:
        """`convert` of each cell. A `ValueError` from it says what is wrong with the cell."""
        cells = self.cells[column]

        def checked(cell: str) -> Any:
            try:
                return convert(cell)
            except ValueError as error:
                raise self.error(cells.index(cell).as_py(), str(error)) from None

        return _each(cells, checked)

    def words(self, column: str) -> pa.DictionaryArray:
        return rewritten(self.cells[column])

    def groups(self) -> pa.Table:
        """The columns `verb`, `slot` and `prep`."""
        slot, own_prep = (pa.array(part, pa.string()) for part in self.converted("slot", _slot).T)
        prep = self.words("prep")
        prep = choose(is_in(prep, "", "-", "_") | ~is_in(slot, "pp"), own_prep, prep)
        self.refuse(is_in(slot, "pp") & is_in(prep, ""), "slot", "the slot {} needs a prep")
        return pa.table({"verb": self.words("verb"), "slot": slot, "prep": prep})

    def numbers(self, column: str) -> Floats:
        def number(cell: str) -> float:
            try:
                value = float(cell.removesuffix("%").replace(",", ".").replace("\u2212", "-"))
            except ValueError:
                value = math.nan
            if not math.isfinite(value):
                raise ValueError(f"the {column} {cell[:50]!r} is not a number.")
            return value / 100 if cell.endswith("%") else value

        return self.converted(column, number)

    def truths(self, column: str) -> Flags:
        def truth(cell: str) -> bool:
            if cell.lower() not in _TRUTH:
                raise ValueError(f"{column} is {cell[:50]!r}, and must be true or false.")
            return _TRUTH[cell.lower()]

        return self.converted(column, truth)

    def concepts(self, column: str, taxonomy: Taxonomy) -> Ints:
        """Each row's position among the taxonomy's concepts."""
        names = taxonomy.concepts["name"]
        concept = position_in(self.cells[column], names)
        if (concept < 0).any():
            concept = np.where(concept >= 0, concept, position_in(self.words(column), names))
        self.refuse(concept < 0, column, f"the {column} {{}} is not a concept of {taxonomy.name}")
        return concept


def _each(column: pa.ChunkedArray, convert: Callable[[str], Any]) -> np.ndarray:
    cells = encoded(column)
    return np.array([convert(cell) for cell in cells.dictionary.to_pylist()])[codes(cells)]


def _slot(cell: str) -> tuple[str, str]:
    slot, prep = slot_and_prep(cell)
    if not slot:
        raise ValueError(f"the slot {cell!r} holds a clause, not a noun.")
    return slot, prep


def first_alike(rows: pa.Table) -> Ints:
    """For each row of text columns, the position of the first row that equals it."""
    return lookup(rows, rows, rows.column_names)


def by_slot(rows: pa.Table) -> Iterator[tuple[str, Flags]]:
    """Each slot that has rows, and which they are."""
    return ((slot, own) for slot in SLOTS if (own := is_in(rows["slot"], slot)).any())


def distinct(column: pa.ChunkedArray) -> list[str]:
    return sorted(set(column.unique().to_pylist()))
