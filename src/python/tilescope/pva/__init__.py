"""Reads Poplar reports through the API of Graphcore's libpva, without the Poplar SDK. Start with `openReport`."""

from tilescope._core import VERSION as _VERSION
from tilescope._core import Error, Memory, MemoryWithAndWithoutGaps, NotRecordedError, ReportWarning, Tile

from ._aliases import (
    Blocks, Computset, ComputeInstrumentationLevel, DebugContexts, ExternalExchangeInstrumentationLevel, VariableSizes,
    execution,
)
from ._base import EngineOption, List, Numbers
from ._debug import DebugContext, DebugContextFilter, DebugContextLocation
from ._execution import (
    Block, ExecutionReport, ExecutionStep, ExecutionStepCycleRange, ExecutionStepCyclesInfo, ExecutionStepIpu, Period,
    Run, TileCycleTotals,
)
from ._host_traces import Event, Process, Thread, TraceReport, openTrace
from ._liveness import LivenessProgramStep, NotAlwaysLiveMemory
from ._memory import CategoryMemory, MemoryOverlap, TileMemoryCategories, VertexMemory
from ._operations import Operation, OperationAnalysis
from ._programs import (
    BlockProgram, CallProgram, CodeCopyProgram, DoExchangeProgram, GetGlobalConsensusProgram, GlobalExchangeProgram,
    IfElseProgram, OnEveryTileSwitchProgram, OnTileExecuteProgram, OnTileSwitchProgram, Program, RepeatProgram,
    RepeatWhileProgram, SansProgram, SequenceProgram, SetLocalConsensusFromVarProgram, SetLocalConsensusProgram,
    StreamCopyBeginProgram, StreamCopyEndProgram, StreamCopyMidProgram, SyncAnsProgram, SyncProgram, UnknownProgram,
    WriteUndefProgram,
)
from ._report import (
    CompilationReport, Graph, InstrumentationSettings, PoplarVersion, ProfileReportVersion, Report, openReport,
)
from ._target import IPU, Replica, Target
from ._variables import (
    EquivalenceClass, Interval, LoweredVariable, LoweredVariableBrief, LoweredVariables, Variable, VariableCategory,
    VariableSize,
)
from ._vertices import ComputeSet, VertexInstances, VertexType
from ._visitor import ProgramVisitor

__version__ = _VERSION

__all__ = [
    "Block", "BlockProgram", "CallProgram", "CategoryMemory", "CodeCopyProgram", "CompilationReport", "ComputeSet",
    "DebugContext", "DebugContextFilter", "DebugContextLocation", "DoExchangeProgram", "EngineOption",
    "EquivalenceClass", "Error", "Event", "ExecutionReport", "ExecutionStep", "ExecutionStepCycleRange",
    "ExecutionStepCyclesInfo", "ExecutionStepIpu", "GetGlobalConsensusProgram", "GlobalExchangeProgram", "Graph", "IPU",
    "IfElseProgram", "InstrumentationSettings", "Interval", "List", "LivenessProgramStep", "LoweredVariable",
    "LoweredVariableBrief", "LoweredVariables", "Memory", "MemoryOverlap", "MemoryWithAndWithoutGaps",
    "NotAlwaysLiveMemory", "NotRecordedError", "Numbers", "OnEveryTileSwitchProgram", "OnTileExecuteProgram",
    "OnTileSwitchProgram", "Operation", "OperationAnalysis", "Period", "PoplarVersion", "Process",
    "ProfileReportVersion", "Program", "ProgramVisitor", "RepeatProgram", "RepeatWhileProgram", "Replica", "Report",
    "ReportWarning", "Run", "SansProgram", "SequenceProgram", "SetLocalConsensusFromVarProgram",
    "SetLocalConsensusProgram", "StreamCopyBeginProgram", "StreamCopyEndProgram", "StreamCopyMidProgram",
    "SyncAnsProgram", "SyncProgram", "Target", "Thread", "Tile", "TileCycleTotals", "TileMemoryCategories",
    "TraceReport", "UnknownProgram", "Variable", "VariableCategory", "VariableSize", "VertexInstances", "VertexMemory",
    "VertexType", "WriteUndefProgram", "openReport", "openTrace",
    "Blocks", "Computset", "ComputeInstrumentationLevel", "DebugContexts", "ExternalExchangeInstrumentationLevel",
    "VariableSizes", "execution",
]
