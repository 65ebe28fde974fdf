"""The program tree."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ._base import Enumeration, Item, List, Numbers, estimates, exports_members, listed, member, numbers
from ._debug import DebugContext, contexts
from ._rows import ProgramRow
from ._source import NO_ID, Source, ids
from ._variables import LoweredVariable
from ._vertices import ComputeSet

if TYPE_CHECKING:
    from ._visitor import ProgramVisitor


@exports_members
class Program(Item):
    """A node of the tree. Each is an instance of the subclass for its `type`."""

    class Type(Enumeration):
        Unknown = 0
        Sequence = 1
        OnTileExecute = 2
        Repeat = 3
        RepeatWhile = 4
        OnTileSwitch = 5
        OnEveryTileSwitch = 6
        IfElse = 7
        DoExchange = 8
        GlobalExchange = 9
        StreamCopyBegin = 10
        StreamCopyMid = 11
        StreamCopyEnd = 12
        WriteUndef = 13
        Sync = 14
        SetLocalConsensus = 15
        SetLocalConsensusFromVar = 16
        GetGlobalConsensus = 17
        Sans = 18
        Call = 19
        SyncAns = 20
        CodeCopy = 21
        Block = 22

    class SyncType(Enumeration):
        Internal = 0
        GS1 = 1
        GS2 = 2
        GS3 = 3
        GS4 = 4
        Unknown = 5

    def __init__(self, source: Source, id: int, row: ProgramRow) -> None:
        super().__init__(source, id)
        self._row = row
        self.name = row.name
        self.type = Program.Type(row.type)

    def _figure(self, name: str) -> Numbers:
        return numbers(self._source.figure(name, self._id))

    def _variable_ids(self) -> Sequence[int]:
        return ()

    def accept(self, visitor: ProgramVisitor) -> None:
        """Calls the visitor's method for this program's type. It does not descend."""
        getattr(visitor, f"visit{self.type.name}")(self)

    @property
    def children(self) -> List[Program]:
        return listed(self._source, program, ids(self._row.children))

    @property
    def controlCodeByTile(self) -> Numbers:
        """In bytes, its children's included."""
        return self._figure("controlCode")

    @property
    def debugContexts(self) -> List[DebugContext]:
        return contexts(self._source, [self._row.context])

    @property
    def vars(self) -> List[LoweredVariable]:
        """Those that its vertices use or that it exchanges, without its children's."""
        return listed(self._source, LoweredVariable, self._source.in_first_replica(self._variable_ids()))


class _Estimated(Program):
    @property
    def estimatedCyclesByTile(self) -> Numbers:
        return estimates(self._source, self._id, repr(self))


class _Exchange(_Estimated):
    def _variable_ids(self) -> Sequence[int]:
        both = self._source.ids("sources", self._id) + self._source.ids("destinations", self._id)
        return list(dict.fromkeys(ids(both)))

    @property
    def bytesReceivedByTile(self) -> Numbers:
        return self._figure("received")

    @property
    def bytesSentByTile(self) -> Numbers:
        return self._figure("sent")


class _OnSomeTiles(Program):
    @property
    def numTiles(self) -> int:
        return len(ids(self._source.ids("syncTiles", self._id)))


class OnTileExecuteProgram(_Estimated):
    """Runs a compute set."""

    def _variable_ids(self) -> Sequence[int]:
        compute_set = self._row.compute_set
        return () if compute_set is None else ids(self._source.ids("computeSetVars", compute_set))

    @property
    def computeset(self) -> ComputeSet:
        return ComputeSet(self._source, NO_ID if self._row.compute_set is None else self._row.compute_set)


class DoExchangeProgram(_Exchange):
    """Moves data between the tiles of an IPU."""

    @property
    def codeBytesByTile(self) -> Numbers:
        return self._figure("exchangeCode")


class GlobalExchangeProgram(_Exchange):
    """Moves data between IPUs."""

    @property
    def syncType(self) -> Program.SyncType:
        return member(Program.SyncType, self._source.sync_type(self._id))


@exports_members
class StreamCopyMidProgram(_Exchange):
    """Moves data to or from the host or a remote buffer."""

    class StreamCopyType(Enumeration):
        Host = 0
        RemoteBuffer = 1
        Mixed = 2
        Unknown = 3

    @property
    def streamCopyType(self) -> StreamCopyMidProgram.StreamCopyType:
        kinds = self.StreamCopyType
        return (kinds.Unknown, kinds.Host, kinds.RemoteBuffer, kinds.Mixed)[self._row.stream_ends]


class SyncProgram(Program):
    """Waits for other tiles. One that a step implies, without a program in the tree, has the `_id` NO_ID."""

    def _identity(self) -> tuple[object, ...]:
        return (*super()._identity(), self.name)

    @property
    def syncType(self) -> Program.SyncType:
        return member(Program.SyncType, self._source.sync_type(self._id) or self.name)


class RepeatProgram(Program):
    """Runs its children a number of times."""

    @property
    def repeatCount(self) -> int | None:
        return self._row.repeat_count


class CallProgram(Program):
    """Runs a function."""

    @property
    def target(self) -> Program | None:
        return None if self._row.callee is None else program(self._source, self._row.callee)


class BlockProgram(Program):
    """Measures the cycles of its children."""


class CodeCopyProgram(_Exchange):
    """Moves code."""


class GetGlobalConsensusProgram(Program):
    """Combines the decisions of all IPUs."""


class IfElseProgram(Program):
    """Runs one of two children."""


class OnEveryTileSwitchProgram(Program):
    """Runs the one of its children that all tiles choose."""


class OnTileSwitchProgram(Program):
    """Runs the one of its children that each tile chooses."""


class RepeatWhileProgram(Program):
    """Runs its body while a condition holds."""


class SansProgram(_OnSomeTiles):
    """Takes tiles out of the syncs that follow."""


class SequenceProgram(Program):
    """Runs its children in order."""


class SetLocalConsensusProgram(Program):
    """Sets an IPU's decision."""


class SetLocalConsensusFromVarProgram(Program):
    """Sets an IPU's decision from a variable."""


class StreamCopyBeginProgram(Program):
    """Waits before a stream copy."""


class StreamCopyEndProgram(Program):
    """Waits after a stream copy."""


class SyncAnsProgram(_OnSomeTiles):
    """Brings back the tiles of a Sans."""


class UnknownProgram(Program):
    """A program of a type that is not known, or one that the report names but does not hold."""


class WriteUndefProgram(Program):
    """Marks variables as no longer live."""


_CLASSES: list[type[Program]] = [globals()[f"{each.name}Program"] for each in Program.Type]


def program(source: Source, id: int) -> Program:
    row = ProgramRow(*source.program(id) or ())
    return _CLASSES[row.type](source, id, row)


def implied_sync(source: Source, sync_type: str) -> SyncProgram:
    return SyncProgram(source, NO_ID, ProgramRow(Program.Type.Sync, sync_type))
