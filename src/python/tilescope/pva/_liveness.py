"""Memory in use at each step of the program tree."""

from __future__ import annotations

from dataclasses import dataclass, field

from ._base import Item, List
from ._programs import Program, program
from ._source import Source, checked
from ._variables import Variable, VariableSize, live_variables


@dataclass(frozen=True)
class NotAlwaysLiveMemory:
    """What is live at one step, but not at all steps."""

    bytes: int
    _source: Source = field(repr=False)
    _tiles: range = field(repr=False)
    _step: int = field(repr=False)

    @property
    def variables(self) -> List[VariableSize]:
        return live_variables(self._source, self._tiles, self._step)


class LivenessProgramStep(Item):
    """One program in a depth-first walk of the tree. These are not the steps of an execution."""

    def _memory(self, size: int, tiles: range) -> NotAlwaysLiveMemory:
        return NotAlwaysLiveMemory(size, self._source, tiles, self._id)

    @property
    def program(self) -> Program:
        return program(self._source, self._source.programs_of_steps[self._id])

    @property
    def notAlwaysLiveMemory(self) -> NotAlwaysLiveMemory:
        return self._memory(self._source.replica_curve[self._id], self._source.replica_tiles)

    def notAlwaysLiveMemoryForIpu(self, ipu: int) -> NotAlwaysLiveMemory:
        ipu = checked(ipu, self._source.facts.n_ipus, "IPU")
        return self._memory(self._source.kept_stated_curve(ipu)[self._id], self._source.tiles_of_ipus(ipu, 1))

    def notAlwaysLiveMemoryForTile(self, tile: int) -> NotAlwaysLiveMemory:
        tiles = self._source.one_tile(tile)
        return self._memory(self._source.kept_tensor_curve(tiles.start, tiles.stop)[self._id], tiles)

    def notAlwaysLiveBytesForVariable(self, variable: Variable) -> int:
        return self._source.kept_tensor_curve(0, len(self._source.replica_tiles), variable._id)[self._id]
