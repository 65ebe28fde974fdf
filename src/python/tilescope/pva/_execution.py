"""What was measured while the program ran."""

from __future__ import annotations

from functools import cached_property, partial
from typing import Any, NamedTuple

from ._base import EngineOption, Item, List, Numbers, listed, numbers, options
from ._programs import OnTileExecuteProgram, Program, implied_sync, program
from ._rows import BlockRow, RunRow, StepOnIpuRow
from ._source import NO_ID, Source
from ._vertices import ComputeSet


class Period(NamedTuple):
    start: int | None
    end: int | None


class ExecutionStepCycleRange(NamedTuple):
    """Over the tiles of one IPU, in cycles from the start of the execution."""

    min: int
    average: int
    max: int


class ExecutionStepCyclesInfo(NamedTuple):
    """When tiles start a step, and when they end it."""

    cyclesFrom: ExecutionStepCycleRange
    cyclesTo: ExecutionStepCycleRange


class TileCycleTotals(NamedTuple):
    """`total` is the length of the execution. The others add up the cycles of all tiles. None is not recorded."""

    total: int | None
    compute: int | None
    doExchange: int | None
    globalExchange: int | None
    streamCopy: int | None
    streamCopyBegin: int | None
    streamCopyEnd: int | None
    sync: int | None
    activeCompute: int | None


def _cycles_info(start: tuple[int, int, int], end: tuple[int, int, int]) -> ExecutionStepCyclesInfo:
    return ExecutionStepCyclesInfo(ExecutionStepCycleRange(*start), ExecutionStepCycleRange(*end))


class ExecutionStepIpu(Item):
    """One step on one IPU. Every figure is 0 unless the IPU was `profiled`."""

    def __init__(self, source: Source, step: int, ipu: int) -> None:
        super().__init__(source, ipu)
        self._step = step
        self._row = StepOnIpuRow(*source.step_on_ipu(step, ipu))

    def _identity(self) -> tuple[object, ...]:
        return (*super()._identity(), self._step)

    @cached_property
    def _data(self) -> tuple[int, int, float]:
        id = self._source.step(self._step)[0] if self.profiled else None
        return (0, 0, 0.0) if id is None else self._source.data_moved(id, self._id)

    @property
    def profiled(self) -> bool:
        return self._row.is_profiled

    @property
    def cycles(self) -> int:
        """Of the slowest tile."""
        return self._row.cycles

    @property
    def activeTiles(self) -> int:
        return self._row.n_active_tiles

    @property
    def activeCycles(self) -> ExecutionStepCyclesInfo:
        """Of the tiles that take part."""
        return _cycles_info(self._row.active_from, self._row.active_to)

    @property
    def allCycles(self) -> ExecutionStepCyclesInfo:
        start = self._source.step_start(self._step, self._id) if self.profiled else (0, 0, 0)
        return _cycles_info(start, self._row.all_to)

    @property
    def tileBalance(self) -> float:
        return self._row.tile_balance

    @property
    def activeTileBalance(self) -> float:
        return self._row.active_tile_balance

    @property
    def threadBalance(self) -> float:
        """0 where threads were not measured."""
        return self._row.thread_balance

    @property
    def dataIn(self) -> int:
        return self._data[0]

    @property
    def dataOut(self) -> int:
        return self._data[1]

    @property
    def dataBalance(self) -> float:
        return self._data[2]


class ExecutionStep(Item):
    """One execution of a program, or a sync."""

    CyclesInfo = ExecutionStepCyclesInfo
    IPU = ExecutionStepIpu

    @property
    def program(self) -> Program:
        id, sync_type = self._source.step(self._id)
        return implied_sync(self._source, sync_type) if id is None else program(self._source, id)

    @property
    def computeSets(self) -> List[ComputeSet]:
        run = self.program
        return listed(self._source, ComputeSet, [run.computeset._id] if isinstance(run, OnTileExecuteProgram) else [])

    @property
    def cyclesByTile(self) -> Numbers:
        return numbers(self._source.step_cycles(self._id))

    @property
    def ipus(self) -> List[ExecutionStepIpu]:
        return List(self._source, partial(ExecutionStepIpu, self._source, self._id), range(self._source.facts.n_ipus))


class Run(Item):
    """One call of Engine::run."""

    def __init__(self, source: Source, fields: tuple[Any, ...]) -> None:
        self._row = RunRow(*fields)
        super().__init__(source, self._row.id)
        self.name = self._row.name
        self.microseconds = Period(self._row.start_microseconds, self._row.end_microseconds)

    @property
    def cyclesByIpu(self) -> list[Period]:
        return [Period(*each) for each in self._source.run_cycles(self._id)]

    @property
    def executionParameters(self) -> list[EngineOption]:
        return options(self._source.options("execution", self._id))

    @property
    def steps(self) -> List[ExecutionStep]:
        return listed(self._source, ExecutionStep, range(self._source.n_steps)[self._row.first_step:self._row.end_step])


class Block(Item):
    """One interval that a tile measured in a lightweight profile."""

    def __init__(self, source: Source, tile: int, fields: tuple[Any, ...]) -> None:
        super().__init__(source, tile)
        self._row = row = BlockRow(*fields)
        self._program = row.program
        self.tile = tile
        self.cyclesFrom = row.cycles_from
        self.cyclesTo = row.cycles_to
        self.isStreamCopy = row.is_stream_copy
        self.isBlockFlush = row.is_flush
        self.isOverflow = row.is_overflow

    def _identity(self) -> tuple[object, ...]:
        return (*super()._identity(), self._row)

    @property
    def program(self) -> Program:
        """An UnknownProgram for a block without one."""
        return program(self._source, NO_ID if self._program is None else self._program)

    def __repr__(self) -> str:
        return f"Block(tile={self.tile}, cyclesFrom={self.cyclesFrom}, cyclesTo={self.cyclesTo})"


class ExecutionReport:
    """Its lists are empty, and its totals None, for a program that was not run."""

    def __init__(self, source: Source) -> None:
        self._source = source

    @cached_property
    def runs(self) -> List[Run]:
        return listed(self._source, Run, self._source.runs())

    @property
    def steps(self) -> List[ExecutionStep]:
        return listed(self._source, ExecutionStep, range(self._source.n_steps))

    @property
    def totalCycles(self) -> TileCycleTotals:
        stated = numbers(self._source.cycle_totals())
        totals = [cycles if any(stated) else None for cycles in stated]
        # A file that did not measure the threads has 0 for their active cycles.
        totals[-1] = totals[-1] or None
        return TileCycleTotals(self._source.facts.cycles or None, *totals)

    def blocks(self, tile: int) -> List[Block]:
        tile = self._source.one_tile(tile).start
        return List(self._source, partial(Block, self._source, tile), self._source.blocks(tile))
