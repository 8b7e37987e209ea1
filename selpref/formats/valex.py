"""VALEX lexicons: Lisp structures that list, for a verb and frame, each clause's argument heads."""

from __future__ import annotations

import html
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa

from selpref import tuples
from selpref.arrays import spans
from selpref.columns import codes, constant, encoded
from selpref.formats.reader import PLACES_KEPT, BadFile, Context, Report
from selpref.formats.streams import whole_lines
from selpref.formats.words import completed
from selpref.grouping import sum_by

ENTRY_LIMIT = 32 << 20
_START = b"#S(EPATTERN"
_SYMBOL = r"\|[^|\n]*\||[^\s()|]+"
_KEYWORD = re.compile(r":(?<=\s:)(TARGET|SUBCAT|CLASSES|FREQCNT|TLTL|SLTL|OLT[123]L|LRL)(?=\s)")
_HEAD = re.compile(rf"\(({_SYMBOL})\s+([A-Z&][A-Z0-9$]*)\)")
_PREPOSITIONS = re.compile(r"\(\(PSUBCAT\s+\w+\)\s+\(\(((?:\|[^|\n]*\||[^)|])*)\)")


def _list_pattern(depth: int) -> str:
    inner = f"|{_list_pattern(depth - 1)}" if depth else ""
    return rf"\([^()|]*(?:(?:\|[^|\n]*\|{inner})[^()|]*)*\)"


_ITEM = re.compile(_list_pattern(6))

# What each part of a VSUBCAT value adds to the frame. SINF and SING are an object and its verb.
_COMPLEMENTS = {
    **{"NONE": (), "NP": ("NP",), "AP": ("ADJ",), "PP": ("PP",), "PPOF": ("PP",)},
    **{"SINF": ("NP", "S_INF"), "SING": ("NP", "S_ING")},
    **dict.fromkeys(("SCOMP", "WHS", "WHPP"), ("S",)),
    **dict.fromkeys(("VPINF", "VPBSE", "WHVP"), ("S_INF",)),
    **{"VPING": ("S_ING",), "VPPRT": ("ADJ",)},
}
# By the start of a CLAWS tag.
_KINDS = {
    "NN": "common",
    "ND": "common",
    "NP": "name",
    "PP": "pronoun",
    "PN": "pronoun",
    "DD": "pronoun",
    "MC": "number",
}
_PARTICLE_TAGS = ("RP", "RL", "II")

_HEADS_PER_TABLE = 1_000_000


class _Unusable(Exception):
    """A sound entry that gives no tuples, and why."""


class _Heads:
    """Arguments as they are written, each with the number of its group. Each distinct one is read once."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[str, ...], int] = {}
        self.clauses: Counter[int] = Counter()
        self.groups: list[int] = []
        self.items: list[str] = []

    def number(self, *group: str) -> int:
        return self.numbers.setdefault(group, len(self.numbers))

    def add(self, groups: Iterable[int], items: list[str]) -> None:
        self.groups += groups
        self.items += items

    def table(self, context: Context, report: Report) -> pa.Table:
        items = encoded(pa.array(self.items, pa.string()))
        by_item = list(map(_nouns, items.dictionary.to_pylist()))
        lengths = np.fromiter(map(len, by_item), np.int64, len(by_item))
        owner, noun = spans((np.cumsum(lengths) - lengths)[codes(items)], lengths[codes(items)])
        report.left_out += Counter({"head that is no noun": int(np.sum(lengths[codes(items)] == 0))})
        nouns = [*itertools.chain.from_iterable(by_item), ("", tuples.ACTIVE)]  # the last is a clause's
        numbered = {
            "group": np.append(np.array(self.groups, np.int64)[owner], np.fromiter(self.clauses, np.int64)),
            "noun": np.append(noun, np.full(len(self.clauses), len(nouns) - 1)),
            "count": np.append(np.ones(len(noun), np.int64), np.fromiter(self.clauses.values(), np.int64)),
        }
        rows = sum_by(pa.table(numbered), ("group", "noun"))
        columns = {
            name: encoded(pa.array([value[at] for value in values], pa.string())).take(rows[key].chunk(0))
            for key, names, values in (
                ("group", tuples.GROUP, self.numbers),
                ("noun", ("noun", "kind"), nouns),
            )
            for at, name in enumerate(names)
        }
        kind, sense = completed(columns["noun"], columns["kind"], constant("", len(rows)), context.taxonomy)
        return pa.table({**columns, "kind": kind, "sense": sense, "count": rows["count"]})


@dataclass(frozen=True)
class ValexReader:
    name: str = "valex"
    separator: bytes | None = None

    def read(self, chunks: Iterable[bytes], context: Context, report: Report) -> Iterator[pa.Table]:
        heads = _Heads()
        for line, entry in _entries(chunks):
            try:
                _read_entry(entry, heads, report)
            except _Unusable as reason:
                report.left_out[str(reason)] += 1
            except (KeyError, IndexError, ValueError):
                report.dropped["malformed entry"] += 1
                report.places = [*report.places, (line, "malformed entry")][:PLACES_KEPT]
                continue
            report.rows += 1
            if len(heads.items) > _HEADS_PER_TABLE:
                yield heads.table(context, report)
                heads = _Heads()
        if heads.clauses:
            yield heads.table(context, report)


def detect(head: bytes) -> ValexReader | None:
    return ValexReader() if re.search(rb"^[\s(]{0,20}#S\(EPATTERN\s", head[:4096], re.MULTILINE) else None


def _entries(chunks: Iterable[bytes]) -> Iterator[tuple[int, str]]:
    """Each entry and the line that it starts on."""
    line, held, started = 1, b"", False
    for block in whole_lines(chunks, 1 << 20):
        *whole, held = (held + block).split(_START)
        for entry in whole:
            if started:
                yield line, entry.decode()
            line, started = line + entry.count(b"\n"), True
        if len(held) > ENTRY_LIMIT:
            raise BadFile(f"an entry is longer than the limit of {ENTRY_LIMIT >> 20} MB", line)
    if not started:
        raise BadFile("there is no #S(EPATTERN entry")
    yield line, held.decode()


@lru_cache(maxsize=1 << 16)
def _word(symbol: str) -> str:
    return "_".join(html.unescape(symbol.strip("|").replace("<blank>", " ")).lower().split())


@lru_cache(maxsize=1 << 16)
def _nouns(item: str) -> tuple[tuple[str, str], ...]:
    """The lemma and kind of each noun in one clause's argument: `((|bread| NN1) (|cake| NN2))`."""
    heads = [] if "PSUBCAT" in item else _HEAD.findall(item)
    return tuple(
        (_word(word), _KINDS[tag[:2]])
        for word, tag in heads
        if tag[:2] in _KINDS and word != "PRO" and _word(word)
    )


def _items(heads: str) -> list[str]:
    """A list's argument in each clause."""
    return _ITEM.findall(heads.strip()[1:])


def _phrases(heads: str) -> tuple[list[str], list[str]]:
    """The prepositions and nouns of `((PSUBCAT NP) (((|to| . |by|) II)) ((|school| NN1) (|post| NN1)))`."""
    heads = heads.strip()
    match = _PREPOSITIONS.match(heads)
    rest = _ITEM.search(heads, heads.index(")") + 1)
    if not match or not rest:
        raise _Unusable("entry whose lists do not line up")
    symbols = re.findall(_SYMBOL, match[1])
    # One clause alone has `((|to| II))`, with the tag inside.
    preps = [symbol for symbol in symbols if symbol != "."] if "." in symbols else symbols[:1]
    return list(map(_word, preps)), _items(heads[rest.end() :])


def _frame(complements: list[str], preps: Iterable[str]) -> str:
    before = [part for part in complements if part in ("NP", "ADJ")]
    after = [part for part in complements if part.startswith("S")]
    return " ".join(["NP V", *before, *sorted({f"PP.{prep}" for prep in preps}), *after])


@lru_cache(maxsize=1 << 10)
def _particle(item: str) -> str:
    return _word(_HEAD.findall(item)[0][0])


def _take_particles(lists: list[str]) -> list[str]:
    """Each clause's particle, removing their list from `lists`."""
    for position, heads in enumerate(lists):
        found = [] if "PSUBCAT" in heads else _HEAD.findall(heads, 0, 2000)
        if 2 * sum(tag in _PARTICLE_TAGS for _, tag in found) > len(found):
            items = _items(lists.pop(position))
            return list(map(_particle, items))
    raise _Unusable("entry whose lists do not line up")


def _read_entry(entry: str, heads: _Heads, report: Report) -> None:
    """A head's position gives its particle and prepositions, unless its list leaves out some clauses."""
    _, *parts = _KEYWORD.split(entry)
    fields = dict(zip(parts[::2], parts[1::2], strict=True))
    verb, clauses = _word(fields["TARGET"].split()[0]), int(fields["FREQCNT"].split()[0])
    subcat = fields["SUBCAT"].replace(")", " ").split()[1:]
    if not verb or not 0 <= clauses < 10**12 or not re.match(r"\s*\d+\s*\)", fields["LRL"]):
        raise ValueError
    if not clauses:
        raise _Unusable("entry without occurrences")
    if not set(subcat[0].split("_")) <= _COMPLEMENTS.keys():
        raise _Unusable("entry of an unknown frame")
    complements = [part for name in subcat[0].split("_") for part in _COMPLEMENTS[name]]
    lists = [fields[f"OLT{number}L"] for number in (1, 2, 3)]
    particles = [_take_particles(lists)] if "PRT" in subcat else []

    objects = iter(("iobj", "obj") if complements.count("NP") == 2 else ("obj",) * 3)
    arguments: list[tuple[str, list[str], list[str]]] = [("subj", [], _items(fields["SLTL"]))]
    for complement, written in zip(complements, lists, strict=False):
        if complement == "NP":
            arguments.append((next(objects), [], _items(written)))
        elif complement == "PP":
            arguments.append(("pp", *_phrases(written)))
    shapes = _shapes(clauses, [*particles, *(preps for slot, preps, _ in arguments if slot == "pp")])
    report.tokens += clauses + sum(len(items) for _, _, items in arguments)
    named = {
        shape: ("_".join([verb, *shape[: len(particles)]]), _frame(complements, shape[len(particles) :]))
        for shape in (dict.fromkeys(shapes) or [()])
    }
    for shape, count in (Counter(shapes) or {(): clauses}).items():
        heads.clauses[heads.number(*named[shape], tuples.CLAUSE, "")] += count
    prep_positions = itertools.count(len(particles))
    for slot, preps, items in arguments:
        at = next(prep_positions) if preps else None
        groups = {
            shape: heads.number(*named[shape], slot, "" if at is None else shape[at]) for shape in named
        }
        if len(groups) == 1:
            heads.add([*groups.values()] * len(items), items)
        elif len(items) >= clauses - bool(preps):
            # The last clause's heads have no brackets of their own, so any to spare are its.
            owners = shapes[: len(items)] + shapes[-1:] * (len(items) - clauses)
            heads.add(map(groups.__getitem__, owners), items)
        elif not particles and not preps:
            heads.add([heads.number(verb, tuples.ALL_FRAMES, slot, "")] * len(items), items)
        else:
            report.left_out["head whose clause is unknown"] += len(items)


def _shapes(clauses: int, markers: list[list[str]]) -> list[tuple[str, ...]]:
    """Each clause's particle and prepositions; nothing, if the frame has none."""
    if any(len(marker) != clauses for marker in markers):
        raise _Unusable("entry whose lists do not line up")
    return list(zip(*markers, strict=True))
