"""The reverse question: which verbs take a noun, or the nouns of a class."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from selpref.arrays import Floats, Ints, pick, run_starts, sorted_set
from selpref.columns import codes, concat, is_in, position_in, with_columns
from selpref.errors import InputError
from selpref.extract.morphology import lemma_of
from selpref.grouping import sum_by
from selpref.present.concepts import Concepts
from selpref.present.fillers import first_few, values
from selpref.present.layout import Heading, counted, cut, listed, percent, times
from selpref.present.queries import SlotQuery, near_nouns, normalized
from selpref.present.records import SLOT_TITLES, Concept
from selpref.present.slots import salience
from selpref.tuples import FILLER, SLOTS

TAKER = ("slot", "verb", "prep")


class Taker(Struct):
    verb: str
    slot: str
    prep: str
    count: float  # a noun with several senses gives a class only a share of its count
    probability: float  # within this verb's slot
    association: float  # against that slot of all verbs


class Answer(Struct):
    noun: str | None
    concept: Concept | None
    counts: dict[str, float]  # by slot
    verbs: list[Taker]  # by slot, the most telling first
    classes: list[list[Concept]]  # each sense asked about, then the classes above it


def takers(concepts: Concepts, typed: str, as_class: bool, wanted: SlotQuery, limit: int) -> Answer:
    """`typed` is a noun in any form, or a concept's name. `as_class` takes a noun for its first sense."""
    word, taxonomy, tree = normalized(typed), concepts.taxonomy, concepts.tree
    senses = _senses(concepts, word)
    noun = word if senses else lemma_of(word, "noun")
    senses = senses or _senses(concepts, noun)
    named = pc.replace_substring(pc.utf8_lower(taxonomy.concepts["name"]), " ", "_").index(word).as_py()
    if as_class or (named >= 0 and not senses):
        if named < 0 and not senses:
            raise InputError(f"{taxonomy.name} has no class {word!r}.{near_nouns(taxonomy, word)}")
        nodes = np.flatnonzero((tree.concept == (named if named >= 0 else senses[0])) & ~tree.is_rest)
        path = _path(concepts, int(nodes[0]))
        return Answer(
            None, path[0], *_ranked(_scan(concepts, FILLER, _shares(concepts, nodes)), wanted, limit), [path]
        )

    rows = _scan(concepts, ["noun"], lambda counts: is_in(counts["noun"], word, noun))
    if not senses and not rows["count"].to_numpy().any():
        near = near_nouns(taxonomy, word)
        raise InputError(f"Neither the corpus nor {taxonomy.name} has the noun {word!r}.{near}")
    paths = [_path(concepts, int(np.argmax(tree.concept == sense))) for sense in senses]
    return Answer(noun, None, *_ranked(rows, wanted, limit), paths)


def _senses(concepts: Concepts, noun: str) -> list[int]:
    row = concepts.taxonomy.nouns["name"].index(noun).as_py()
    return concepts.taxonomy.nouns["links"][row].as_py() if row >= 0 else []


def _path(concepts: Concepts, node: int) -> list[Concept]:
    return [concepts[at] for at in (node, *concepts.ancestors(node))]


def _shares(concepts: Concepts, nodes: Ints) -> Callable[[pa.Table], Floats]:
    """A function from rows of `counts` to the share of each that falls under one of these nodes."""
    tree, senses, taxonomy = concepts.tree, concepts.senses, concepts.taxonomy
    is_under = np.zeros(len(tree), bool)
    for node in nodes:
        is_under[node : tree.end[node]] = True
    filler = sorted_set(senses.filler[np.isin(senses.concept, tree.concept[is_under])])
    position, leaf, share = concepts.leaves(filler)
    under = np.bincount(position, share * is_under[leaf], len(filler))
    is_noun = filler < senses.n_nouns
    nouns = taxonomy.nouns["name"].take(filler[is_noun])
    fixed = taxonomy.concepts["name"].take(filler[~is_noun] - senses.n_nouns)

    def shares(counts: pa.Table) -> Floats:
        by_noun = pick(under[is_noun], position_in(counts["noun"], nouns), 0) * is_in(
            counts["kind"], "common"
        )
        by_sense = pick(under[~is_noun], position_in(counts["sense"], fixed), 0)
        return np.where(is_in(counts["sense"], ""), by_noun, by_sense)

    return shares


def _scan(concepts: Concepts, columns: Sequence[str], share_of: Callable[[pa.Table], np.ndarray]) -> pa.Table:
    """For each slot of each verb, its `total` and the `count` that was asked for. Rows are never all held."""

    def by_slot(counts: pa.Table) -> pa.Table:
        total = counts["count"].to_numpy()
        starts = run_starts(*(codes(counts[key]) for key in TAKER))
        count = np.add.reduceat(total * share_of(counts), starts).astype(float)
        keys = counts.select(TAKER).take(starts)
        return with_columns(keys, total=np.add.reduceat(total, starts), count=count)

    parts = concepts.lexicon.store.scan("counts", [*TAKER, *columns, "count"], by_slot)
    return sum_by(concat(parts), TAKER, ["total", "count"])


def _ranked(rows: pa.Table, wanted: SlotQuery, limit: int) -> tuple[dict[str, float], list[Taker]]:
    """Each slot's count, and its most salient verbs."""
    slot, total, count = position_in(rows["slot"], SLOTS), rows["total"].to_numpy(), rows["count"].to_numpy()
    slot_count, slot_total = (np.bincount(slot, column, len(SLOTS)) for column in (count, total))
    is_wanted = count > 0
    for name, value in wanted._asdict().items():
        is_wanted &= is_in(rows[name], value) if value else True
    rows, slot, total, count = rows.filter(is_wanted), slot[is_wanted], total[is_wanted], count[is_wanted]
    expected = total * slot_count[slot] / slot_total[slot]
    rank = np.unique(-salience(count, expected), return_inverse=True)[1]
    chosen = first_few(slot, limit, rank)
    figures = (figure[chosen].tolist() for figure in (count, count / total, count / expected))
    verbs = list(map(Taker, *values(rows.take(chosen), ["verb", "slot", "prep"]), *figures))
    counts = np.bincount(slot, count, len(SLOTS)).tolist()
    return {name: n for name, n in zip(SLOTS, counts, strict=True) if n}, verbs


def answer_lines(answer: Answer, width: int) -> Iterator[str]:
    asked = f"the class {answer.concept.label} ({answer.concept.concept})" if answer.concept else answer.noun
    yield Heading(f"Verbs that take {asked}")
    yield (
        f"  {'':<28}   count  share  assoc."
        if answer.verbs
        else "None was seen with it. Try a class above it."
    )
    for slot, count in answer.counts.items():
        yield Heading(f"{SLOT_TITLES.get(slot, 'In a PP')}: {counted(round(count), 'tuple')}")
        for taker in answer.verbs:
            if taker.slot == slot:
                verb = cut(f"{taker.verb} {taker.prep}", 28)
                count_text = f"{taker.count:,.{int(answer.concept is not None)}f}"
                yield f"  {verb:<28} {count_text:>7}  {percent(taker.probability):>5} {times(taker.association):>6}x"
    if answer.classes:
        yield Heading("Classes to ask about, the narrowest first")
        yield from (
            "  " + listed([one.concept for one in path], width - 2, " < ") for path in answer.classes[:5]
        )
