"""Scores and senses for tuples, from a lexicon's tables. Only the verbs asked about need to be loaded."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from selpref.arrays import Floats, Ints, distinct_keys, pick
from selpref.columns import compact, concat, constant, is_in, position_in, with_columns
from selpref.predict.contexts import COLUMNS, FITTED, Contexts, Mixture
from selpref.predict.nouns import Nouns
from selpref.taxonomy.tree import Tree
from selpref.tuples import SLOTS

TUPLES_AT_ONCE = 5_000_000  # about 600 MB at the peak
FEW_VERBS = 20  # once this many have been asked about, a lexicon that fits is loaded whole
QUERIES_AT_ONCE = 1 << 16  # their arrays stay in the processor's cache


@dataclass(frozen=True)
class Explanation:
    """Why a tuple got its score. `2 ** score` is the sum of the three probabilities `from_...`."""

    verb: str
    slot: str
    prep: str
    noun: str
    score: float
    count: int  # how often the verb had this noun in the slot
    total: int  # and any noun; 0 for an unseen verb, which gets the prior
    prior: float  # p(noun | slot)
    from_count: float
    from_classes: float
    from_usage: float
    sense: str | None  # the noun's likeliest one here
    class_association: float  # how many times its prior the noun's classes make it, averaged over all cuts
    usage_association: float  # likewise, by its likeness to the verb's own nouns
    similar_nouns: list[str]  # those of them that it is most like


class Predictor:
    """Answers for the rows of a `queries.query_table`."""

    def __init__(self, tree: Tree, read: Callable[..., pa.Table], mixture: Mixture = FITTED) -> None:
        """`read(name, columns, **wanted)` gives the rows of a table, as `Lexicon.table` does."""
        self.nouns = Nouns(tree, read("nouns"), read("senses"), read("vectors"))
        self._read, self._mixture, verbs = read, mixture, read("verbs")
        self._verbs, self._tuples = (
            verbs["verb"].cast(pa.string()).combine_chunks(),
            verbs["tuples"].to_numpy(),
        )
        self._n_asked = 0
        self._loaded: dict[bool, tuple[set[str] | None, Contexts]] = {}

    def score(self, queries: pa.Table) -> Floats:
        def probability(contexts: Contexts, context: Ints, slot: Ints, word: Ints) -> Floats:
            parts = contexts.parts(context, slot, word)
            return parts.own + parts.classes + parts.usage

        return np.log2(self._answers(queries, probability, np.nan))

    def disambiguate(self, queries: pa.Table) -> list[str | None]:
        concept = self._answers(
            queries, lambda contexts, context, _, word: contexts.best_senses(context, word), -1
        )
        distinct, position = np.unique(concept, return_inverse=True)
        names = self.nouns.tree.taxonomy.concepts["name"].take(pa.array(distinct, mask=distinct < 0))
        return np.array(names.to_pylist(), object)[position].tolist()

    def explain(self, query: pa.Table) -> Explanation | None:
        for _, contexts, context, slot, word in self._batches(query):
            parts = contexts.parts(context, slot, word)
            return Explanation(
                **query.to_pylist()[0],
                score=float(np.log2(parts.own + parts.classes + parts.usage)[0]),
                count=int(parts.count_[0]),
                total=int(contexts.size[context[0]]),
                prior=float(parts.prior[0]),
                from_count=float(parts.own[0]),
                from_classes=float(parts.classes[0]),
                from_usage=float(parts.usage[0]),
                sense=self.disambiguate(query)[0],
                class_association=float(parts.class_association[0]),
                usage_association=float(parts.usage_association[0]),
                similar_nouns=contexts.nouns_like(int(context[0]), int(word[0]), limit=5),
            )
        return None

    def _answers(
        self, queries: pa.Table, answer: Callable[[Contexts, Ints, Ints, Ints], np.ndarray], unknown: float
    ) -> np.ndarray:
        """Each distinct query is answered once, in the order in which the arrays are laid out."""
        answers = np.full(len(queries), unknown)
        for rows, contexts, context, slot, word in self._batches(queries):
            shape = contexts.unseen + 1, len(SLOTS), len(self.nouns.words)
            keys, _, position = distinct_keys((context * shape[1] + slot) * shape[2] + word)
            parts = np.array_split(keys, len(keys) // QUERIES_AT_ONCE + 1)
            found = [answer(contexts, *np.unravel_index(part, shape)) for part in parts]
            answers[rows] = np.concatenate(found)[position]
        return answers

    def _batches(self, queries: pa.Table) -> Iterator[tuple[Ints, Contexts, Ints, Ints, Ints]]:
        """The rows whose noun is known, by the contexts that answer them, with their context, slot and word."""
        word, slot = self.nouns.number(queries["noun"]), position_in(queries["slot"], SLOTS)
        any_prep = is_in(queries["slot"], "pp") & is_in(queries["prep"], "")
        verb = position_in(queries["verb"], self._verbs)
        asked = np.flatnonzero(np.bincount(verb + 1, minlength=1)[1:])
        batch_of = np.zeros(len(self._verbs), np.int64)
        batch_of[asked] = (np.cumsum(self._tuples[asked]) - self._tuples[asked]) // TUPLES_AT_ONCE
        batch = np.where(word >= 0, 2 * pick(batch_of, verb, 0) + any_prep, -1)
        for number in np.flatnonzero(np.bincount(batch + 1, minlength=1)[1:]):
            rows = np.flatnonzero(batch == number)
            verbs = self._verbs.take(asked[batch_of[asked] == number // 2])
            contexts = self._contexts(set(verbs.to_pylist()), any_prep=bool(number % 2))
            own = queries.select(["verb", "prep"]).take(rows)
            yield (
                rows,
                contexts,
                contexts.number(own["verb"], slot[rows], own["prep"]),
                slot[rows],
                word[rows],
            )

    def _contexts(self, verbs: set[str], any_prep: bool) -> Contexts:
        held, contexts = self._loaded.get(any_prep, (set(), None))
        if contexts and (held is None or verbs <= held):
            return contexts
        self._n_asked += len(verbs)
        whole = self._n_asked > FEW_VERBS and self._tuples.sum() <= TUPLES_AT_ONCE
        counts = concat([self._read("counts", COLUMNS, **({} if whole else {"verb": sorted(verbs)}))])
        if any_prep:
            counts = counts.filter(is_in(counts["slot"], "pp"))
            counts = with_columns(counts, prep=constant("", len(counts)))
        contexts = Contexts(with_columns(counts, noun=compact(counts["noun"])), self.nouns, self._mixture)
        self._loaded[any_prep] = None if whole else verbs, contexts
        return contexts
