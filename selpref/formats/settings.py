"""The settings under `[input]`."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, Struct


class InputSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """How input files are read."""

    format: Annotated[
        str,
        Meta(
            description='The format of every input file, or "auto" to infer it from the name and first lines.'
        ),
    ] = "auto"
    encoding: Annotated[
        str,
        Meta(description='The encoding of text files, by its Python name, such as "latin-1" or "utf-16".'),
    ] = "utf-8"
    columns: Annotated[
        tuple[str, ...],
        Meta(
            description="The columns in order, where they cannot be inferred: a parsed file's, or those "
            'of a tuple list without a header. "_" passes over a column.'
        ),
    ] = ()
    lemmatize: Annotated[
        bool,
        Meta(
            description="Reduce the words of a tuple table with a header to their lemmas. "
            "Lists without a header are always lemmatized."
        ),
    ] = False
    skip_bad_files: Annotated[
        bool,
        Meta(description="Leave out files that cannot be read, and list them in the manifest."),
    ] = False
    split_megabytes: Annotated[
        float,
        Meta(
            description="A task reads about this much. A file up to this size is read whole if Spark has the "
            "memory; another is split if its compression allows. The counts do not depend on it.",
            gt=0,
            le=256,
        ),
    ] = 64.0
