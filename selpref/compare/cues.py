"""The cues to an alternation: numbers about a verb that weights shared by all verbs turn into odds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Floats, Ints, pick
from selpref.columns import concat, position_in
from selpref.compare.mixture import Mixtures
from selpref.compare.profiles import HALF_CLAUSES, Profiles, Share
from selpref.compare.relatives import Relatives
from selpref.compare.slots import SlotData
from selpref.compare.switches import Switches
from selpref.fit.models import Fitter

RELATIVES = "relatives_"
RATE_FLOOR = 0.01  # about the parser's error rate: smaller shares of clauses are all alike
MOST_SYLLABLES = 3


def scaled(cue: str, value: Floats) -> Floats:
    """The scale on which a cue is weighed: logarithmic for a share of clauses, unless it is pooled already."""
    return np.log2(value + RATE_FLOOR) if cue.endswith("rate") and not cue.startswith(RELATIVES) else value


def _from_profiles(cue: str, switch: int, profiles: Profiles, switches: Switches) -> Share:
    """A cue that is named for a side and a trait, as `first_animacy` is."""
    role, _, trait = cue.partition("_")
    if role == "rarer":
        first, second = (profiles.share(trait, side[switch]) for side in (switches.first, switches.second))
        return first._replace(value=np.minimum(first.value, second.value))
    return profiles.share(trait, -1 if role == "verb" else getattr(switches, role)[switch])


@dataclass(frozen=True)
class Pooled:
    """How far each listed verb's relatives are from the average verb, which depends much on the genre.

    Its size is bounded by the taxonomy's.
    """

    verbs: pa.Array
    shares: dict[tuple[str, int], Share]  # by cue and switch

    @classmethod
    def of(
        cls, listed: list[pa.Table], cues: Sequence[Iterable[str]], switches: Switches, fitter: Fitter
    ) -> Pooled:
        """From the profiles of all the verbs that the taxonomy lists, for each case's cues."""
        if not any(listed):
            return cls(pa.array([], pa.string()), {})
        profiles = Profiles(concat(listed), switches)
        relatives = Relatives(profiles.verbs, fitter.tree.taxonomy, fitter.settings.tag_counts)

        def pooled(cue: str, switch: int) -> Share:
            cue = cue.removeprefix(RELATIVES)
            own = _from_profiles(cue, switch, profiles, switches)
            value = scaled(cue, own.value)
            average = (value * own.reliability).sum() / (own.reliability.sum() or 1)
            return Share(*relatives.mean(value - average, own.reliability))

        wanted = ((cue, switch) for switch, case in enumerate(switches.case.tolist()) for cue in cues[case])
        return cls(profiles.verbs, {key: pooled(*key) for key in wanted if key[0].startswith(RELATIVES)})


class Cues:
    """The cues of the verbs of `profiles`, which are numbered as there."""

    def __init__(self, profiles: Profiles, pooled: Pooled, data: SlotData) -> None:
        self.profiles, self.switches = profiles, data.switches
        self._pooled, self._data, self._mixtures = pooled, data, Mixtures(data)
        self._listed = position_in(profiles.verbs, pooled.verbs)
        self._in_data = position_in(profiles.verbs, data.verbs).astype(np.int64)

    def frame_counts(self, case: int) -> tuple[Floats, Floats]:
        """By verb, its clauses in the two frames of the case's best attested switch."""
        own, clauses = self.switches.of_case(case), self.profiles.sums["clauses"]
        first, second = clauses[self.switches.first[own]], clauses[self.switches.second[own]]
        best = np.lexsort((first + second, np.minimum(first, second)), axis=0)[-1], np.arange(first.shape[1])
        return first[best], second[best]

    def measure(self, cue: str, case: int, verb: Ints) -> Share:
        """A case with several switches has their mean."""
        shares = [self._of_switch(cue, switch, verb) for switch in self.switches.of_case(case)]
        evidence = np.sum([share.reliability for share in shares], axis=0)
        total = np.sum([share.value * share.reliability for share in shares], axis=0)
        return Share(Share.of(total, evidence, 1).value, evidence / len(shares))

    def _of_switch(self, cue: str, switch: int, verb: Ints) -> Share:
        if cue == "syllables":
            return Share(self._syllables[verb], np.ones(len(verb)))
        if cue == "switch_rate":
            return self._switch_rate(switch, verb)
        if cue.startswith(RELATIVES):
            shares = self._pooled.shares.get((cue, switch), Share(np.empty(0), np.empty(0)))
            return Share(*(pick(part, self._listed[verb], 0) for part in shares))
        return Share(*(part[verb] for part in _from_profiles(cue, switch, self.profiles, self.switches)))

    def _switch_rate(self, switch: int, verb: Ints) -> Share:
        """The share of clauses in the rarer variant, counting the second only where its noun has switched.

        A frame whose PP the filter took for an adjunct counts for nothing. Nor do the first frame's passives,
        as parsers take *a fight ensued* for one.
        """
        data, switches, own = self._data, self.switches, self._in_data[verb]
        first, second = switches.first[switch], switches.second[switch]
        contrast = switches.contrast[switch] if switches.contrast[switch] >= 0 else switches.selective[switch]
        n_first, n_second = (data.frame_value("count", data.groups(own, side)) for side in (first, second))
        sums = self.profiles.sums
        n_first = np.where(n_first > 0, sums["clauses"][first, verb] - sums["passive"][first, verb], 0)
        switched = np.zeros(len(verb))
        both = (n_first > 0) & (n_second > 0)
        switched[both] = self._mixtures.switched(own[both], first, second, contrast) * n_second[both]
        return Share.of(np.minimum(n_first, switched), self.profiles.n_clauses[verb], HALF_CLAUSES)

    @cached_property
    def _syllables(self) -> Floats:
        """From the spelling, without a particle. Long verbs are mostly Latinate, and alternate less."""
        stems = pc.replace_substring_regex(self.profiles.verbs, "e?(_.*)?$", "")
        return np.clip(pc.count_substring_regex(stems, "[aeiouy]+").to_numpy(), 1.0, MOST_SYLLABLES)
