"""A tile's memory by category and by vertex type. The core defines Tile and Memory, which call on this."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple, overload

from ._base import Item, List
from ._source import Source
from ._vertices import VertexType


class MemoryOverlap(NamedTuple):
    """Bytes, by whether their variables share addresses with others."""

    nonOverlapped: int
    overlapped: int


class CategoryMemory(NamedTuple):
    """The bytes of one category on one tile."""

    nonInterleaved: MemoryOverlap
    interleaved: MemoryOverlap
    overflowed: MemoryOverlap
    total: int


class _Category:
    def __set_name__(self, owner: type[TileMemoryCategories], name: str) -> None:
        self._name = name

    @overload
    def __get__(self, tile: None, owner: Any) -> _Category: ...

    @overload
    def __get__(self, tile: TileMemoryCategories, owner: Any) -> CategoryMemory: ...

    def __get__(self, tile: TileMemoryCategories | None, owner: Any) -> CategoryMemory | _Category:
        return self if tile is None else tile.named(self._name)


class TileMemoryCategories(Item):
    """What one tile's memory is used for. Overlapped variables count in full."""

    constant = _Category()
    controlCode = _Category()
    controlId = _Category()
    controlTable = _Category()
    copyDescriptor = _Category()
    dwarf = _Category()
    globalExchangeCode = _Category()
    globalExchangePacketHeader = _Category()
    globalMessage = _Category()
    hostExchangeCode = _Category()
    hostExchangePacketHeader = _Category()
    hostMessage = _Category()
    instrumentationResults = _Category()
    internalExchangeCode = _Category()
    message = _Category()
    multiple = _Category()
    outputEdge = _Category()
    rearrangement = _Category()
    sharedCodeStorage = _Category()
    sharedDataStorage = _Category()
    sharedStructureState = _Category()
    stack = _Category()
    variable = _Category()
    vectorListDescriptor = _Category()
    vertexCode = _Category()
    vertexFieldData = _Category()
    vertexInstanceState = _Category()

    def named(self, name: str) -> CategoryMemory:
        """Any category, such as `temporary` in an XLA dump. One that the report does not list has no bytes."""
        cells = self._source.kept_category(name)[self._id::len(self._source.all_tiles)]
        return CategoryMemory(
            MemoryOverlap(*cells[0:2]), MemoryOverlap(*cells[2:4]), MemoryOverlap(*cells[4:6]), sum(cells)
        )


class VertexMemory(Item):
    """The bytes of one vertex type on one tile."""

    def __init__(self, source: Source, tile: int, id: int) -> None:
        super().__init__(source, id)
        self._tile = tile

    def _identity(self) -> tuple[object, ...]:
        return (*super()._identity(), self._tile)

    def _bytes(self, figure: str) -> int | None:
        by_tile = self._source.kept_figure(figure, self._id)
        return by_tile[self._tile] if by_tile else None

    @property
    def type(self) -> VertexType:
        return VertexType(self._source, self._id)

    @property
    def codeBytes(self) -> int | None:
        return self._bytes("codeBytes")

    @property
    def copyPtrBytes(self) -> int | None:
        return self._bytes("copyPtrBytes")

    @property
    def descriptorBytes(self) -> int | None:
        return self._bytes("descriptorBytes")

    @property
    def edgePtrBytes(self) -> int | None:
        return self._bytes("edgePtrBytes")

    @property
    def paddingBytes(self) -> int | None:
        return self._bytes("paddingBytes")

    @property
    def vertexDataBytes(self) -> int | None:
        return self._bytes("vertexDataBytes")


def vertex_memory(source: Source, tile: int) -> List[VertexMemory]:
    return List(source, partial(VertexMemory, source, tile), range(source.program_counts()[2]))
