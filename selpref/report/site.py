"""The whole site. Verbs are read and written in batches, so that memory does not grow with the lexicon."""

from __future__ import annotations

import gc
import logging
import multiprocessing
import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import resources
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa

from selpref.arrays import run_starts
from selpref.lexicon.api import Lexicon
from selpref.lexicon.store import Store
from selpref.present.fillers import values
from selpref.present.profiles import has_examples
from selpref.present.queries import chosen_model
from selpref.report.folder import page_name, replacing
from selpref.report.pages import Alternating, PageWriter, Selecting, templates, write_script
from selpref.taxonomy import wordnet

BATCH_TUPLES, LEAST_COST = 150_000, 100  # a rare verb's page still costs as much as this many tuples
MAX_WORKERS = 8
LISTED = 500  # on the front page, for each alternation and each slot
COMMONEST = 40
# A small sample's strength is mostly chance. Such slots are listed only if the lexicon has few others.
LEAST_TUPLES, LEAST_LISTED = 100, 10

Listed = TypeVar("Listed", Alternating, Selecting)

log = logging.getLogger(__name__)
_writer: PageWriter  # a worker's own


def write_report(lexicon: Lexicon, output: Path, model: str | None = None, title: str | None = None) -> int:
    """Write the site, and return how many verbs it has."""
    model = chosen_model(lexicon, model)
    title = title or lexicon.store.location.rpartition("/")[2]
    table = lexicon.table("verbs").sort_by("verb")
    [verbs] = values(table, ["verb"])
    batch = np.cumsum(np.maximum(table["tuples"].to_numpy(), LEAST_COST)) // BATCH_TUPLES
    starts = run_starts(batch).tolist()
    batches = [verbs[start:stop] for start, stop in zip(starts, [*starts[1:], len(verbs)], strict=False)]

    with replacing(output) as folder:
        for name in ("verbs", "data", "assets"):
            (folder / name).mkdir()
        for asset in (resources.files("selpref.report") / "assets").iterdir():
            (folder / "assets" / asset.name).write_bytes(asset.read_bytes())

        alternating: list[Alternating] = []
        selecting: list[Selecting] = []
        for own_alternating, own_selecting in _written(batches, (lexicon.store, model, title, folder)):
            alternating += own_alternating
            selecting += own_selecting
        alternating.sort(key=lambda row: (-row.probability, -row.clauses))
        well_attested = [row for row in selecting if row.sample_size >= LEAST_TUPLES]
        selecting = well_attested if len(well_attested) >= LEAST_LISTED else selecting
        selecting.sort(key=lambda row: -row.strength)

        commonest_first = table.sort_by([("clauses", "descending"), ("tuples", "descending")])
        _write_index(folder, commonest_first, batches)

        shown = {
            "site": title,
            "root": "",
            "model": model,
            "manifest": lexicon.manifest,
            "has_examples": has_examples(lexicon),
            "commonest": commonest_first["verb"][:COMMONEST].to_pylist(),
            "listed": LISTED,
            "alternating": list(_first_of_each(alternating, lambda row: row.alternation)),
            "n_alternating": len(alternating),
            "selecting": list(_first_of_each(selecting, lambda row: row.slot)),
            "n_selecting": len(selecting),
            "least_tuples": LEAST_TUPLES if selecting is well_attested else 0,
        }
        for name in ("index.html", "compare.html"):
            (folder / name).write_bytes(templates().get_template(name).render(shown).encode())
    return len(verbs)


def _write_index(folder: Path, verbs: pa.Table, batches: Sequence[list[str]]) -> None:
    """What the search needs. A page loads it only when its search box is entered."""
    batch_of = {verb: number for number, own in enumerate(batches) for verb in own}
    known = set(wordnet().verbs["name"].to_pylist())
    index = [
        [verb, page_name(verb), clauses, batch_of[verb], int(verb in known)]
        for verb, clauses in zip(*values(verbs, ["verb", "clauses"]), strict=True)
    ]
    forms = wordnet().verb_forms.to_pylist()
    irregular = [[form["name"], form["words"][0]] for form in forms if form["words"][0] in batch_of]
    write_script(folder / "data" / "verbs.js", "setVerbs", {"verbs": index, "irregular": irregular})


def _first_of_each(ranked: Iterable[Listed], kind: Callable[[Listed], str]) -> Iterator[Listed]:
    seen: Counter[str] = Counter()
    for row in ranked:
        seen[kind(row)] += 1
        if seen[kind(row)] <= LISTED:
            yield row


def _written(
    batches: Sequence[list[str]], writer: tuple[Store, str, str, Path]
) -> Iterator[tuple[list[Alternating], list[Selecting]]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, len(batches) // 2, MAX_WORKERS)
    if workers < 2:
        yield from map(PageWriter(*writer).write, range(len(batches)), batches)
        return
    # Spawned, as Arrow's threads do not survive a fork.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, writer) as pool:
        reported = time.monotonic()
        for done, lists in enumerate(pool.map(_write, range(len(batches)), batches), 1):
            if time.monotonic() - reported > 5:
                log.info("Writing pages: %d%%", 100 * done // len(batches))
                reported = time.monotonic()
            yield lists


def _start_worker(store: Store, model: str, title: str, folder: Path) -> None:
    global _writer
    gc.set_threshold(200_000)  # pages are made of many objects and no cycles
    _writer = PageWriter(store, model, title, folder)


def _write(number: int, verbs: list[str]) -> tuple[list[Alternating], list[Selecting]]:
    return _writer.write(number, verbs)
