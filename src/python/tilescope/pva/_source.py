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
        stated = self.facts.n_replicas or 1
        self.n_replicas = stated if stated > 1 and self.facts.n_ipus % stated == 0 else 1
        self.replica_tiles = range(len(self.all_tiles) // self.n_replicas)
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

    def in_first_replica(self, variables: Sequence[int]) -> Sequence[int]:
        end = self._end_of_replica_variables
        return variables if end is None else [id for id in variables if id < end]

    @cached_property
    def _end_of_replica_variables(self) -> int | None:
        """Ids rise with the tile. None where the report lists one replica's variables only."""
        if self.n_replicas == 1 or not self.has("variables"):
            return None
        first, second = (min((row[0] for row in self.tile_variables(tile)), default=0)
                         for tile in (0, len(self.replica_tiles)))
        return second if second > first else None

    @cached_property
    def replica_curve(self) -> Sequence[int]:
        """The first replica's not-always-live bytes at each step."""
        if self.n_replicas == 1:
            return self.kept_stated_curve()
        curves = (self.kept_stated_curve(ipu) for ipu in range(self.facts.n_ipus // self.n_replicas))
        return array("q", map(sum, zip(*curves)))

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
