"""The alternations of the settings, spelled out for each preposition, as arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from selpref.arrays import Ints
from selpref.columns import concat
from selpref.compare.settings import Alternation, Side

SIDE = Side._fields
CASE = ("alternation", "prep")


class Switches:
    """A *case* is an alternation with one preposition. It has one or more *switches*, each of two *sides*.

    By switch, `first`, `second`, `contrast` and `selective` are rows of `sides`, or -1 for none. The
    contrast is the second side's slot within the first side's frame: for the causative, the
    transitive subject.
    """

    def __init__(self, alternations: Mapping[str, Alternation]) -> None:
        self._sides: dict[Side, int] = {}
        cases: list[tuple[str, str]] = []
        switches = []
        for name, alternation in alternations.items():
            for prep in dict.fromkeys(alternation.preps or ("",)) if alternation.enabled else ():
                selective = Side.parse(alternation.selective, prep) if alternation.selective else None
                for written in alternation.switches:
                    first, second = (Side.parse(side, prep) for side in written)
                    contrast = second._replace(frame=first.frame)
                    sides = (
                        first,
                        second,
                        contrast if contrast.exists and contrast != first else None,
                        selective,
                    )
                    switches.append([len(cases), *map(self._number, sides)])
                cases.append((name, prep))
        columns: Ints = np.array(switches, np.int64).reshape(-1, 5).T
        self.case, self.first, self.second, self.contrast, self.selective = columns
        self.cases = _text_table(CASE, cases)
        self.sides = _text_table(SIDE, list(self._sides))

    def of_case(self, case: int) -> list[int]:
        return np.flatnonzero(self.case == case).tolist()

    def definition(self, case: int) -> frozenset[tuple[Side, Side]]:
        """What a case asks, whatever its name."""
        sides = list(self._sides)
        return frozenset((sides[self.first[at]], sides[self.second[at]]) for at in self.of_case(case))

    def _number(self, side: Side | None) -> int:
        return self._sides.setdefault(side, len(self._sides)) if side else -1


def _text_table(names: tuple[str, ...], rows: Sequence[Sequence[str]]) -> pa.Table:
    return concat(
        [pa.table({name: pa.array([row[at] for row in rows], pa.string()) for at, name in enumerate(names)})]
    )
