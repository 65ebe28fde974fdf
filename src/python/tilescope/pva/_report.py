"""Opening a report, and what it says about its compilation."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tilescope._core import Tile

from ._base import EngineOption, Enumeration, List, Numbers, exports_members, listed, member, options
from ._debug import DebugContext, DebugContextFilter
from ._execution import ExecutionReport
from ._host_traces import Path, openTrace
from ._liveness import LivenessProgramStep
from ._programs import Program, program
from ._source import Source, ids
from ._target import IPU, Replica, Target
from ._variables import LoweredVariables, VariableSize, live_variables
from ._vertices import ComputeSet


class PoplarVersion(NamedTuple):
    major: int | None
    minor: int | None
    point: int | None
    string: str | None
    packageHash: str | None


class ProfileReportVersion(NamedTuple):
    major: int | None
    minor: int | None
    point: int | None
    isUnstableFormat: bool


def _version_parts(text: str | None) -> tuple[int | None, int | None, int | None]:
    found = re.match(r"(\d+)\.(\d+)\.(\d+)", text or "")
    return (int(found[1]), int(found[2]), int(found[3])) if found else (None, None, None)


class Graph(NamedTuple):
    numComputeSets: int | None
    numVertices: int | None
    numEdges: int | None
    numVars: int | None


@exports_members
@dataclass(frozen=True)
class InstrumentationSettings:
    """What the compiler was asked to measure."""

    class ComputeInstrumentationLevel(Enumeration):
        Off = 0
        Vertex = 1
        Tile = 2
        Ipu = 3
        Device = 4
        Unknown = 5

    class ExternalExchangeInstrumentationLevel(Enumeration):
        Off = 0
        Tile = 1
        Unknown = 2

    compute: ComputeInstrumentationLevel
    externalExchange: ExternalExchangeInstrumentationLevel


class CompilationReport:
    """What the compiler made."""

    def __init__(self, source: Source) -> None:
        facts = source.facts
        self._source = source
        self.target = Target(source)
        self.graph = Graph(facts.n_compute_sets, facts.n_vertices, facts.n_edges, facts.n_variables)
        self.timestamp = facts.time_stamp
        self.tiles: List[Tile] = List(source, source.tile, source.all_tiles)
        self.ipus = listed(source, IPU, range(facts.n_ipus))
        self.replicas = listed(source, Replica, range(self.target.numReplicas))
        self.loweredVariables = LoweredVariables(source)

    @cached_property
    def allocationOrderByTile(self) -> list[Numbers]:
        """For the tiles of one replica."""
        return [Numbers(ids(self._source.ids("allocationOrder", tile))) for tile in self._source.replica_tiles]

    @property
    def compilationParameters(self) -> list[EngineOption]:
        return options(self._source.options("compilation"))

    @property
    def targetParameters(self) -> list[EngineOption]:
        return options(self._source.options("target"))

    @property
    def programs(self) -> List[Program]:
        return listed(self._source, program, range(self._source.program_counts()[0]))

    @property
    def controlPrograms(self) -> List[Program]:
        return listed(self._source, program, ids(self._source.program_roots()[0]))

    @property
    def functions(self) -> List[Program]:
        return listed(self._source, program, ids(self._source.program_roots()[1]))

    @property
    def computeSets(self) -> List[ComputeSet]:
        return listed(self._source, ComputeSet, range(self._source.program_counts()[1]))

    @property
    def livenessProgramSteps(self) -> List[LivenessProgramStep]:
        return listed(self._source, LivenessProgramStep, range(len(self._source.programs_of_steps)))

    @property
    def alwaysLiveVariables(self) -> List[VariableSize]:
        return live_variables(self._source, self._source.replica_tiles)

    def alwaysLiveVariablesForTile(self, tile: int) -> List[VariableSize]:
        return live_variables(self._source, self._source.one_tile(tile))

    def debugContext(self, id: int) -> DebugContext:
        return DebugContext(self._source, id)

    def debugContexts(self, filter: DebugContextFilter | None = None) -> List[DebugContext]:
        wanted = filter or DebugContextFilter()
        found = self._source.find_contexts(wanted.layer, wanted.category, wanted.name)
        return listed(self._source, DebugContext, ids(found))


class Report:
    """An open report. Its parts are read when they are first used, from any thread."""

    def __init__(self, source: Source) -> None:
        facts = source.facts
        self._source = source
        self.compilation = CompilationReport(source)
        self.execution = ExecutionReport(source)
        self.version = ProfileReportVersion(*_version_parts(facts.format_version), facts.is_unstable_format)
        self.poplarVersion = PoplarVersion(
            *_version_parts(facts.compiler_version), facts.compiler_version, facts.package_hash
        )
        exchange = InstrumentationSettings.ExternalExchangeInstrumentationLevel
        self.instrumentationSettings = InstrumentationSettings(
            member(InstrumentationSettings.ComputeInstrumentationLevel, facts.compute_instrumentation),
            {0: exchange.Off, None: exchange.Unknown}.get(facts.instruments_external_exchange, exchange.Tile),
        )

    @property
    def warnings(self) -> list[str]:
        """What has been found damaged or incomplete so far."""
        return self._source.warnings()

    def listPrintLength(self, newLength: int) -> None:
        """Sets how many items this report's lists show when printed."""
        self._source.print_length = max(newLength, 0)


def openReport(
    filename: Path | None = None, debugInfoFilename: Path = "", *, profileFilename: Path | None = None
) -> Report:
    """Opens a profile.pop or its folder. Without a second path, debug.cbor is looked for beside and above it."""
    paths = [os.fsencode(path) for path in (filename, profileFilename) if path is not None]
    if len(paths) != 1:
        raise TypeError("openReport() takes the path of one report, and perhaps that of its debug.cbor")
    if paths[0].endswith(b".pvti"):
        openTrace(paths[0])
    return Report(Source(paths[0], os.fsencode(debugInfoFilename)))
