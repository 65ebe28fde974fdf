"""The open report that every object refers to."""

from __future__ import annotations

import operator
from array import array
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import TypeVar
from weakref import proxy

from tilescope import _core

from ._rows import OverviewRow

T = TypeVar("T")

NO_ID = 2**32 - 1


def ids(packed: bytes) -> Sequence[int]:
    return array("I", packed)


def checked(index: int, count: int, noun: str) -> int:
    index = operator.index(index)
    if not 0 <= index < count:
        raise IndexError(f"There is no {noun} {index}: they run from 0 to {count - 1}.")
    return index


class Source(_core.Report):
    """Keeps the columns that scripts read one cell at a time.

    Nothing here refers back to the source, so its files close as soon as the last object that uses it is gone.
    """

    def __init__(self, path: bytes, debug_path: bytes) -> None:
        self.facts = OverviewRow(*self.overview())
        self.all_tiles = range(self.facts.n_ipus * self.facts.tiles_per_ipu)
        self.print_length = 10
        weak: Source = proxy(self)

        def keep(count: int | None, read: Callable[..., T]) -> Callable[..., T]:
            return lru_cache(count)(read)

        self.kept_category = keep(None, lambda name: array("q", weak.category_bytes(name)))
        self.kept_figure = keep(None, lambda name, id: array("q", weak.figure(name, id)))
        self.kept_stated_curve = keep(64, lambda *ipu: array("q", weak.stated_curve(*ipu)))
        self.kept_tensor_curve = keep(64, lambda *question: array("q", weak.tensor_curve(*question)))
        self.kept_tile_variables = keep(4, lambda tile: weak.tile_variables(tile))

    def tiles_of_ipus(self, first: int, count: int) -> range:
        return self.all_tiles[first * self.facts.tiles_per_ipu:(first + count) * self.facts.tiles_per_ipu]

    def one_tile(self, tile: int) -> range:
        tile = checked(tile, len(self.all_tiles), "tile")
        return range(tile, tile + 1)

    @cached_property
    def properties(self) -> dict[str, int]:
        return dict(self.target_properties())

    @cached_property
    def category_names(self) -> list[tuple[str, str | None]]:
        return self.categories()

    @cached_property
    def programs_of_steps(self) -> Sequence[int]:
        return ids(self.step_programs())

    @cached_property
    def first_positions(self) -> Sequence[int]:
        return ids(self.variable_starts())

    @cached_property
    def n_steps(self) -> int:
        return self.step_count()
