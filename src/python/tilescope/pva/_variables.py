"""Variables as the user named them, and the pieces into which they are lowered on each tile."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import Any, NamedTuple

from ._base import Item, List, listed
from ._debug import DebugContext, contexts
from ._rows import VariableRow
from ._source import Source, ids


class Variable(Item):
    """A tensor, or a group such as `vertexCode`. Its `size` is its bytes on all tiles of one replica."""

    def __init__(self, source: Source, id: int) -> None:
        super().__init__(source, id)
        self.name, self._context, self.size = source.tensor(id) or ("", 0, 0)
        self.size //= source.n_replicas

    def _identity(self) -> tuple[object, ...]:
        return Variable, self._source, self._id

    @property
    def debugContexts(self) -> List[DebugContext]:
        return contexts(self._source, ids(self._source.ids("tensorContexts", self._id)) or [self._context])


class VariableSize(Variable):
    """A variable whose `size` is the bytes that are live on the tiles and at the step that were asked about."""

    def __init__(self, source: Source, id_and_size: tuple[int, int]) -> None:
        super().__init__(source, id_and_size[0])
        self.size = id_and_size[1]


def live_variables(source: Source, tiles: range, *step: int) -> List[VariableSize]:
    """Without a step, those that are always live."""
    found, sizes = source.live_tensors(tiles.start, tiles.stop, *step)
    return listed(source, VariableSize, list(zip(ids(found), memoryview(sizes).cast("q"))))


class VariableCategory(NamedTuple):
    name: str
    description: str


class Interval(NamedTuple):
    """Liveness steps from `start` up to, but not including, `end`."""

    start: int
    end: int


class EquivalenceClass(Item):
    """Lowered variables that are live at the same steps."""

    @property
    def id(self) -> int:
        return self._id

    @property
    def steps(self) -> list[Interval]:
        return [Interval(*each) for each in self._source.live_class(self._id)[1]]

    @property
    def interferenceClasses(self) -> List[EquivalenceClass]:
        return listed(self._source, EquivalenceClass, ids(self._source.ids("interference", self._id)))


class LoweredVariable(Item):
    """A piece of memory on one tile. Its `id` is known without reading the report."""

    @cached_property
    def _row(self) -> VariableRow:
        return VariableRow(*self._source.variable(self._id))

    @property
    def id(self) -> int:
        return self._id

    @property
    def name(self) -> str:
        return self._row.name

    @property
    def tileId(self) -> int:
        return self._row.tile

    @property
    def bytes(self) -> int:
        return self._row.size

    @property
    def offset(self) -> int:
        return self._row.offset

    @property
    def alignment(self) -> int | None:
        return self._row.alignment

    @property
    def category(self) -> VariableCategory:
        known = self._source.category_names
        name, description = known[self._row.category] if self._row.category < len(known) else ("", "")
        return VariableCategory(name, description or "")

    @property
    def equivalenceClass(self) -> EquivalenceClass:
        return EquivalenceClass(self._source, self._row.live_class)

    @property
    def alwaysLive(self) -> bool:
        return self._source.live_class(self._row.live_class)[0]

    @property
    def hasUnloweredVar(self) -> bool:
        return self.unloweredVar is not None

    @property
    def unloweredVar(self) -> Variable | None:
        tensor = self._row.tensor
        return Variable(self._source, tensor) if tensor is not None and self._source.tensor(tensor) else None

    @property
    def elementConstraints(self) -> List[LoweredVariable]:
        """The variables that may not share its memory bank."""
        return listed(self._source, LoweredVariable, ids(self._source.ids("elementConstraints", self._id)))

    @property
    def regionConstraints(self) -> List[LoweredVariable]:
        """The variables that may not share its memory region."""
        return listed(self._source, LoweredVariable, ids(self._source.ids("regionConstraints", self._id)))


LoweredVariableBrief = LoweredVariable


def _from_row(source: Source, row: tuple[Any, ...]) -> LoweredVariable:
    variable = LoweredVariable(source, row[0])
    variable._row = VariableRow(*row)
    return variable


def _at_position(source: Source, position: int) -> LoweredVariable:
    tile = bisect_right(source.first_positions, position) - 1
    return _from_row(source, source.kept_tile_variables(tile)[position - source.first_positions[tile]])


class LoweredVariables:
    """One replica's allocated variables, by tile and offset. Its lists are empty if the report does not hold them."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._is_recorded = source.has("variables")

    @property
    def _count(self) -> int:
        return self._source.first_positions[len(self._source.replica_tiles)] if self._is_recorded else 0

    @property
    def allBriefVars(self) -> List[LoweredVariableBrief]:
        return listed(self._source, _at_position, range(self._count))

    def forTile(self, tile: int) -> List[LoweredVariable]:
        tile = self._source.one_tile(tile).start
        return listed(self._source, _from_row, self._source.kept_tile_variables(tile) if self._is_recorded else ())

    def forVar(self, variable: Variable) -> List[LoweredVariable]:
        positions = ids(self._source.tensor_positions(variable._id) if self._is_recorded else b"")
        return listed(self._source, _at_position, positions[:bisect_left(positions, self._count)])
