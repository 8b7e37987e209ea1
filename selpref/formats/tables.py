"""Tuple tables: from users' columns to `tuples.SCHEMA`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref import tuples
from selpref.arrays import Flags
from selpref.columns import Column, codes, concat, constant, encoded, is_in, position_in, text, with_columns
from selpref.errors import did_you_mean
from selpref.formats.delimited import Layout, MissingColumns, find_header, positions_of, typed_columns
from selpref.formats.reader import PLACES_KEPT, BadFile, Context, Report
from selpref.formats.words import choose, completed, kinds_in_text, lemmas, rewritten

REQUIRED = ("verb", "slot", "noun")
OPTIONAL = ("count", "prep", "frame", "kind", "sense")
SLOT_COLUMNS = ("subj", "obj", "iobj")  # a table may instead have one column for each of these
COUNT_LIMIT = 10**13

SLOT_NAMES = {
    **dict.fromkeys(("subj", "subject", "nsubj", "ncsubj", "sbj"), "subj"),
    **dict.fromkeys(("obj", "object", "dobj", "direct_object", "nsubjpass", "nsubj:pass"), "obj"),
    **dict.fromkeys(("iobj", "indirect_object", "dative"), "iobj"),
    **dict.fromkeys(("pp", "pobj", "prep", "obl", "nmod"), "pp"),
}
ALIASES = {
    **dict.fromkeys(("freq", "frequency", "counts"), "count"),
    **dict.fromkeys(("relation", "rel", "deprel"), "slot"),
    "preposition": "prep",
    **{name: slot for name, slot in SLOT_NAMES.items() if slot in SLOT_COLUMNS},
}
_CLAUSAL = ("csubj", "csubjpass", "csubj:pass", "ccomp", "xcomp")
_SLOT_WITH_PREP = re.compile(r"(?:pp|prep|obl|nmod)[_.:-](\w+)")
_CELLS, _POSITION, _TAG = rb"(?:[^\t\n]*\t){0,12}?", rb"(?:tok|[-+])?\d{1,3}", rb"(?:VERB|NOUN)"
_TOKEN_ROW = re.compile(rb"^%s(?:%s|%s)\t%s%s\s" % (_CELLS, _POSITION, _TAG, _CELLS, _POSITION), re.MULTILINE)
_NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d{0,30})?|\.\d{1,30})(e[+-]?\d{1,2})?", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(r"\d{1,3}(([\s'\u2019]\d{3})+|(,\d{3}){2,}|(\.\d{3}){2,})([.,]0{1,2})?")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class TableReader:
    """A delimited tuple table with a header."""

    layout: Layout
    separator: bytes | None = b"\n"
    name: str = "table"

    def read(self, chunks: Iterable[bytes], context: Context, report: Report) -> Iterator[pa.Table]:
        for cells in self.layout.read(chunks):
            yield from_cells(cells, context, report)


def detect(head: bytes) -> TableReader:
    """The reader of a table whose header is in `head`; `MissingColumns` if there is none."""
    # A token's row can hold VERB and obj too, and no header comes after one.
    above_tokens = head[: token.start()] if (token := _TOKEN_ROW.search(head, 0, 1 << 14)) else head
    try:
        layout = find_header(above_tokens, REQUIRED, OPTIONAL, ALIASES)
    except MissingColumns:
        if b"verb" not in above_tokens.lower() or not (by_slot := _header_with_slots(above_tokens)):
            raise
        layout = by_slot
    breaks_in_cells = layout.delimiter != "\t" and any(
        line.count(b'"') % 2 for line in head.splitlines()[:-1]
    )
    return TableReader(layout, None if breaks_in_cells or b"\n" not in head else b"\n")


def _header_with_slots(head: bytes) -> Layout | None:
    for slot in SLOT_COLUMNS:
        try:
            return find_header(head, ("verb", slot), (*SLOT_COLUMNS, "count", "frame"), ALIASES)
        except MissingColumns:
            continue
    return None


def normalize(
    table: pa.Table, context: Context, report: Report | None = None, first_row: int = 1
) -> pa.Table:
    """A table of users' columns, of any types, as `tuples.SCHEMA`. A `BadFile` gives the row as its line."""
    found = positions_of(table.column_names, ("noun", *SLOT_COLUMNS), ALIASES)
    by_slot = found and "noun" not in found
    required, optional = (("verb",), (*SLOT_COLUMNS, "count", "frame")) if by_slot else (REQUIRED, OPTIONAL)
    return from_cells(
        typed_columns(table, required, optional, ALIASES, first_row), context, report or Report()
    )


def from_cells(cells: pa.Table, context: Context, report: Report, inflected: bool = False) -> pa.Table:
    """Text cells and their `line`, as `tuples.SCHEMA`. An `inflected` list has words as a text had them."""
    cells = _sound_rows(_row_per_slot(cells) if "noun" not in cells.column_names else cells, report)
    slot, prep_of_slot = _slots(cells)
    given = {
        name: cells[name] if name in cells.column_names else constant("", len(cells)) for name in OPTIONAL
    }
    prep = choose(is_in(given["prep"], ""), prep_of_slot, rewritten(given["prep"]))
    verb, noun, kind = rewritten(cells["verb"]), rewritten(cells["noun"]), _kinds(given["kind"], cells)
    if inflected or context.input.lemmatize:
        verb, noun = lemmas(verb, "verb"), lemmas(noun, "noun")
    if inflected:
        kind = choose(is_in(kind, ""), kinds_in_text(cells["noun"], noun, context.taxonomy), kind)
    kind, sense = completed(noun, kind, _senses(given["sense"], cells, context), context.taxonomy)
    rows = pa.table(
        {
            "verb": verb,
            "frame": _mapped(given["frame"], _frame, cells),
            "slot": slot,
            "prep": choose(is_in(slot, "pp"), prep, constant("", len(cells))),
            "noun": noun,
            "kind": kind,
            "sense": sense,
            "count": _counts(cells),
        }
    )
    useless = {"clause as argument": is_in(slot, ""), "count of zero": rows["count"].to_numpy() == 0}
    if inflected:
        useless["copula"] = is_in(rows["verb"], "be")
    wanted = np.ones(len(rows), bool)
    for reason, flags in useless.items():
        report.left_out += Counter({reason: int(np.count_nonzero(flags & wanted))})
        wanted &= ~flags
    return tuples.with_slot_totals(rows if wanted.all() else rows.filter(wanted))


def drop(report: Report, reason: str, lines: np.ndarray) -> None:
    """Count these lines as damaged."""
    report.dropped += Counter({reason: len(lines)})
    report.places = sorted([*report.places, *((int(line), reason) for line in lines[:PLACES_KEPT])])[
        :PLACES_KEPT
    ]


def _row_per_slot(cells: pa.Table) -> pa.Table:
    """`subj verb obj` rows as a row for each filled slot. A subject and an object tell the frame."""
    slots = [slot for slot in SLOT_COLUMNS if slot in cells.column_names]
    filled = {slot: ~is_in(cells[slot], "", "-", "_") for slot in slots}
    shared = cells.drop_columns(slots)
    if "frame" not in shared.column_names and {"subj", "obj"} <= filled.keys():
        objects = np.where(filled["obj"], 1 + filled.get("iobj", 0), 0)
        shared = with_columns(shared, frame=text(objects, [tuples.ALL_FRAMES, "NP V NP", "NP V NP NP"]))
    # A row with no noun at all stays, once, to be counted as damaged.
    bare = with_columns(shared, slot=constant("", len(cells)), noun=constant("", len(cells)))
    parts = [
        with_columns(shared, slot=constant(slot, len(cells)), noun=cells[slot]).filter(filled[slot])
        for slot in slots
    ]
    return concat([*parts, bare.filter(~np.any(list(filled.values()), axis=0))])


def _sound_rows(cells: pa.Table, report: Report) -> pa.Table:
    """Without rows that lack a required cell, and without the headers of files that were joined."""
    lacking = is_in(cells["verb"], "") | is_in(cells["slot"], "") | is_in(cells["noun"], "")
    header = _is_header(cells["verb"], "verb") & (
        _is_header(cells["slot"], "slot") | _is_header(cells["noun"], *SLOT_COLUMNS)
    )
    drop(report, "row without a verb, slot or noun", cells["line"].to_numpy()[lacking])
    sound = ~(lacking | header)
    report.rows += int(np.count_nonzero(sound))
    return cells if sound.all() else cells.filter(sound)


def _is_header(column: Column, *names: str) -> Flags:
    spellings = [*names, *(alias for alias, name in ALIASES.items() if name in names)]
    return is_in(column, *(case(name) for name in spellings for case in (str.lower, str.title, str.upper)))


def _distinct_values(
    column: Column, convert: Callable[[str], object], cells: pa.Table
) -> tuple[list, np.ndarray]:
    """`convert` of each distinct cell, and each row's position among them. An error gets its first line."""
    used = encoded(column).indices.dictionary_encode()
    positions, values = used.indices.to_numpy(), []
    for position, cell in enumerate(encoded(column).dictionary.take(used.dictionary).to_pylist()):
        try:
            values.append(convert(cell))
        except ValueError as error:
            raise BadFile(str(error), int(cells["line"].to_numpy()[positions == position].min())) from None
    return values, positions


def _mapped(column: Column, convert: Callable[[str], str], cells: pa.Table) -> pa.DictionaryArray:
    values, positions = _distinct_values(column, convert, cells)
    distinct = encoded(pa.array(values, pa.string()))
    return text(codes(distinct)[positions], distinct.dictionary)


def is_slot(cell: str) -> bool:
    name = "_".join(cell.lower().split())
    return name in SLOT_NAMES or name in _CLAUSAL or bool(_SLOT_WITH_PREP.fullmatch(name))


def slot_and_prep(cell: str) -> tuple[str, str]:
    """`dobj` is `("obj", "")`, `prep_with` is `("pp", "with")`, and a clause is in no slot."""
    name = "_".join(cell.lower().split())
    if name in SLOT_NAMES or name in _CLAUSAL:
        return SLOT_NAMES.get(name, ""), ""
    if match := _SLOT_WITH_PREP.fullmatch(name):
        return ("subj", "") if match[1] == "agent" else ("pp", match[1])
    raise ValueError(
        f"the slot {cell[:50]!r} is none of {', '.join(tuples.SLOTS)}.{did_you_mean(name[:50], SLOT_NAMES)}"
    )


def _slots(cells: pa.Table) -> tuple[pa.DictionaryArray, pa.DictionaryArray]:
    return (
        _mapped(cells["slot"], lambda cell: slot_and_prep(cell)[0], cells),
        _mapped(cells["slot"], lambda cell: slot_and_prep(cell)[1], cells),
    )


def _frame(cell: str) -> str:
    """`np v pp.To pp.from` is `NP V PP.from PP.to`. A frame in some other notation stays as it is."""
    parts = cell.split()
    if [part.upper() for part in parts[:2]] != ["NP", "V"]:
        return " ".join(parts) or tuples.ALL_FRAMES
    parts = [head.upper() + dot + rest.lower() for head, dot, rest in (part.partition(".") for part in parts)]
    phrases = [part for part in parts if part.startswith("PP.")]
    first = parts.index(phrases[0]) if phrases else 0
    others = [part for part in parts if part not in phrases]
    return " ".join([*others[:first], *sorted(set(phrases)), *others[first:]])


def _kinds(column: Column, cells: pa.Table) -> pa.DictionaryArray:
    def kind(cell: str) -> str:
        if cell and cell.lower() not in tuples.KINDS:
            raise ValueError(f"the kind {cell[:50]!r} is none of {', '.join(tuples.KINDS)}")
        return cell.lower()

    return _mapped(column, kind, cells)


def _senses(column: Column, cells: pa.Table, context: Context) -> pa.DictionaryArray:
    senses = encoded(column)
    if is_in(senses, "").all():
        return senses
    concepts = context.taxonomy.concepts["name"]
    lowered = text(codes(senses), pc.utf8_lower(senses.dictionary))
    senses = choose(position_in(senses, concepts) >= 0, senses, lowered)
    unknown = np.flatnonzero((position_in(senses, concepts) < 0) & ~is_in(senses, ""))
    if len(unknown):
        cause = f"the sense {column[unknown[0]].as_py()[:80]!r} is not a concept of {context.taxonomy.name}"
        raise BadFile(cause, cells["line"][unknown[0]].as_py())
    return senses


def _count(cell: str) -> int:
    if _AMBIGUOUS.fullmatch(cell):
        raise ValueError(f"the count {cell!r} is ambiguous; write it without a separator or decimals")
    number = re.sub(r"[.,]0{1,2}$|\D", "", cell) if _GROUPED.fullmatch(cell) else cell
    if not _NUMBER.fullmatch(number):
        raise ValueError(f"the count {cell[:50]!r} is not a number" if cell else "the count is missing")
    count = Decimal(number.replace(",", "."))
    if count < 0:
        raise ValueError(f"the count {cell!r} is negative")
    if count > COUNT_LIMIT:
        raise ValueError(f"the count {cell!r} is above the limit of {COUNT_LIMIT:,}")
    if count != int(count):
        raise ValueError(f"the count {cell!r} is not a whole number")
    return int(count)


def _counts(cells: pa.Table) -> np.ndarray:
    if "count" not in cells.column_names:
        return np.ones(len(cells), np.int64)
    values, positions = _distinct_values(cells["count"], _count, cells)
    return np.array(values, np.int64)[positions]
