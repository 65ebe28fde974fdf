"""Compute sets and their vertices."""

from __future__ import annotations

from ._base import Enumeration, Item, List, Numbers, estimates, exports_members, listed, numbers
from ._debug import DebugContext, contexts
from ._rows import ComputeSetRow
from ._source import Source as _Source
from ._source import ids
from ._variables import LoweredVariable


@exports_members
class VertexType(Item):
    """A codelet. Its `size` is the bytes of state in each vertex."""

    class Source(Enumeration):
        Asm = 0
        CPlusPlus = 1
        Unknown = 2

    def __init__(self, source: _Source, id: int) -> None:
        super().__init__(source, id)
        self.name, language, self.size = source.vertex_type(id)
        known = {"Assembler": self.Source.Asm, "C++": self.Source.CPlusPlus}
        self.source = known.get(language or "", self.Source.Unknown)


class VertexInstances(Item):
    """The vertices of one type in one compute set."""

    @property
    def type(self) -> VertexType:
        return VertexType(self._source, self._source.vertex_group(self._id)[0])

    @property
    def count(self) -> int | None:
        return self._source.vertex_group(self._id)[1]

    @property
    def countByTile(self) -> Numbers:
        return numbers(self._source.figure("instances", self._id))


class ComputeSet(Item):
    """Vertices that run together."""

    def __init__(self, source: _Source, id: int) -> None:
        super().__init__(source, id)
        self._row = ComputeSetRow(*source.compute_set(id))
        self.name = self._row.name

    @property
    def debugContexts(self) -> List[DebugContext]:
        return contexts(self._source, [self._row.context])

    @property
    def vars(self) -> List[LoweredVariable]:
        used = ids(self._source.ids("computeSetVars", self._id))
        return listed(self._source, LoweredVariable, self._source.in_first_replica(used))

    @property
    def vertices(self) -> List[VertexInstances]:
        first = self._row.first_group
        return listed(self._source, VertexInstances, range(first, first + self._row.n_groups))

    @property
    def estimatedCyclesByTile(self) -> Numbers:
        return estimates(self._source, self._row.program, repr(self))

    @property
    def estimatedFlopsByTile(self) -> Numbers:
        return numbers(self._source.figure("flops", self._id))

    @property
    def cyclesByTile(self) -> Numbers:
        """Measured, for one execution."""
        return numbers(self._source.figure("measuredCycles", self._id))
