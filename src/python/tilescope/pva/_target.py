"""The hardware that a report was compiled for."""

from __future__ import annotations

from typing import Any, overload

from tilescope._core import Tile

from ._base import Enumeration, Item, List, Numbers, exports_members, listed, member, numbers
from ._source import Source, ids


class IPU(Item):
    """One IPU."""

    class Architecture(Enumeration):
        Ipu1 = 0
        Ipu2 = 1
        Unknown = 4

    @property
    def architecture(self) -> IPU.Architecture:
        return member(IPU.Architecture, self._source.facts.architecture)

    @property
    def tiles(self) -> List[Tile]:
        return List(self._source, self._source.tile, self._source.tiles_of_ipus(self._id, 1))


class Replica(Item):
    """One copy of the model."""

    @property
    def replicaId(self) -> int:
        return self._id

    @property
    def ipus(self) -> List[IPU]:
        target = Target(self._source)
        count = target.ipusPerReplica
        return listed(self._source, IPU, range(target.numIPUs)[self._id * count:(self._id + 1) * count])

    @property
    def tiles(self) -> List[Tile]:
        count = Target(self._source).ipusPerReplica
        return List(self._source, self._source.tile, self._source.tiles_of_ipus(self._id * count, count))


class _Stated:
    """A number that the report gives under the attribute's own name, or else 0."""

    def __set_name__(self, owner: type[Target], name: str) -> None:
        self._name = name

    @overload
    def __get__(self, target: None, owner: Any) -> _Stated: ...

    @overload
    def __get__(self, target: Target, owner: Any) -> int: ...

    def __get__(self, target: Target | None, owner: Any) -> int | _Stated:
        return self if target is None else target._source.properties.get(self._name, 0)


@exports_members
class Target:
    """The hardware. A number that the report does not give is 0."""

    class Type(Enumeration):
        Ipu = 0
        IpuModel = 1
        Cpu = 2
        Unknown = 3

    atomicStoreGranularity = _Stated()
    convUnitCoeffLoadBytesPerCycle = _Stated()
    dataPathWidth = _Stated()
    exchangeBytesPerCycle = _Stated()
    fp16ConvUnitInputLoadElemsPerCycle = _Stated()
    fp16ConvUnitMaxPipelineDepth = _Stated()
    fp16InFp16OutConvUnitsPerTile = _Stated()
    fp16InFp32OutConvUnitsPerTile = _Stated()
    fp32ConvUnitInputLoadElemsPerCycle = _Stated()
    fp32ConvUnitMaxPipelineDepth = _Stated()
    fp32InFp32OutConvUnitsPerTile = _Stated()
    fp8ConvUnitInputLoadElemsPerCycle = _Stated()
    fp8ConvUnitMaxPipelineDepth = _Stated()
    fp8InFp16OutConvUnitsPerTile = _Stated()
    globalExchangePacketBytes = _Stated()
    globalSyncCycles = _Stated()
    instructionBytes = _Stated()
    interleavedMemoryStart = _Stated()
    maxImmediateOffsetInRunInstr = _Stated()
    memcpyBytesPerCycle = _Stated()
    numStrideBits = _Stated()
    numWorkerContexts = _Stated()
    rptCountMax = _Stated()
    supervisorInstrFetchDelay = _Stated()
    tileLocalSyncExitDelay = _Stated()
    tileLocalSyncSyncDelay = _Stated()
    tileMemoryBaseAddress = _Stated()
    tilesPerSuperTile = _Stated()
    workerInstrFetchDelay = _Stated()

    def __init__(self, source: Source) -> None:
        facts = source.facts
        self._source = source
        self.type = member(Target.Type, facts.type)
        self.architecture = member(IPU.Architecture, facts.architecture)
        self.architectureName = facts.architecture
        self.clockFrequency = float(facts.clock_hertz or 0)
        self.minSyncDelay = source.properties.get("min_sync_delay", 0)
        self.supportsSuperTileSendReceive = bool(source.properties.get("supportsSuperTileSendReceive"))
        self.numIPUs = facts.n_ipus
        self.numTiles = len(source.all_tiles)
        self.tilesPerIpu = facts.tiles_per_ipu
        self.numReplicas = min(facts.n_replicas or 1, self.numIPUs or 1)
        self.ipusPerReplica = facts.ipus_per_replica or self.numIPUs // self.numReplicas
        self.tilesPerReplica = self.ipusPerReplica * self.tilesPerIpu
        self.bytesPerTile = facts.bytes_per_tile or 0
        self.bytesPerIPU = self.bytesPerTile * self.tilesPerIpu
        self.memoryPerReplica = self.bytesPerTile * self.tilesPerReplica
        self.totalMemory = self.bytesPerTile * self.numTiles

    @property
    def memoryElementOffsets(self) -> Numbers:
        return numbers(self._source.bank_offsets())

    @property
    def memoryRegionOffsets(self) -> Numbers:
        return numbers(iter(ids(self._source.region_offsets())))

    def __repr__(self) -> str:
        return f"Target(type={self.type}, numIPUs={self.numIPUs}, tilesPerIpu={self.tilesPerIpu})"
