"""The settings under `[fit]`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct

from selpref.fit.criteria import MODELS

if TYPE_CHECKING:
    Model = str
else:
    Model = Literal[tuple(MODELS)]


class FitSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """Tree cut models."""

    models: Annotated[
        tuple[Model, ...], Meta(min_length=1, description=f"The models to fit: any of {', '.join(MODELS)}.")
    ] = ("ptcm", "atcm", "llrtcm")
    min_count: Annotated[
        int,
        Meta(ge=2, description="A group gets models if the taxonomy can classify this many of its tuples."),
    ] = 10
    weight: Annotated[
        float,
        Meta(
            ge=0,
            le=1e12,
            description="Wagner's weight C. Larger gives more specific cuts; 0 is standard MDL.",
        ),
    ] = 200.0
    parameter_code: Annotated[
        Literal["uniform", "sparse"],
        Meta(description="uniform charges every class alike; sparse charges an empty class one bit."),
    ] = "uniform"
    min_probability: Annotated[
        float, Meta(ge=0, le=1, description="A class with less than this share of a group is not split.")
    ] = 0.15
    min_prior: Annotated[
        float,
        Meta(ge=0, le=1, description="A class with a smaller prior is not split, in a prior or an atcm."),
    ] = 0.0
    parents: Annotated[
        Literal["first", "all"],
        Meta(description="A concept with several parents stays under the first, or is copied under all."),
    ] = "first"
    leaves: Annotated[
        Literal["rest", "prune"],
        Meta(
            description="rest gives an inner concept's own sense a leaf; prune stops the cut at it, if seen."
        ),
    ] = "rest"
    wsd: Annotated[
        Literal["em", "none", "first-sense", "second-pass", "combined"],
        Meta(description="How a noun's count is divided among its senses."),
    ] = "em"
    tag_counts: Annotated[
        bool, Meta(description="false uses neither WordNet's tag counts nor its sense order.")
    ] = True
    first_sense_count: Annotated[int, Meta(ge=1, description="A first sense needs this tag count.")] = 3
    first_sense_ratio: Annotated[
        float, Meta(ge=1, description="A first sense needs this many times the runner-up's tag count.")
    ] = 2.0

    @property
    def has_second_pass(self) -> bool:
        return self.wsd in ("second-pass", "combined")

    def __post_init__(self) -> None:
        if self.wsd in ("first-sense", "combined") and not self.tag_counts:
            raise ValueError(f"wsd = {self.wsd!r} needs tag counts, but tag_counts is false")
        if len(set(self.models)) < len(self.models):
            raise ValueError("a model is listed twice")
