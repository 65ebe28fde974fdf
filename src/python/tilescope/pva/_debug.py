"""Where programs, compute sets and variables came from."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ._base import Item, List, listed
from ._rows import ContextRow
from ._source import NO_ID, Source, ids


class DebugContextLocation(NamedTuple):
    fileName: str | None
    functionName: str | None
    lineNumber: int | None


@dataclass
class DebugContextFilter:
    """Keeps the contexts that equal it in every field that is set."""

    layer: str | None = None
    category: str | None = None
    name: str | None = None


class DebugContext(Item):
    """One call or object, in one layer of the software."""

    def __init__(self, source: Source, id: int) -> None:
        super().__init__(source, id)
        found = source.context(id if 0 <= id < NO_ID else 0)
        if found is None:
            raise IndexError(f"The report has no debug context {id}.")
        row = ContextRow(*found)
        self._parent = row.parent
        self.id = id
        self.name = row.name or ""
        self.layerName = row.layer or ""
        self.category = row.category or ""
        self.location = DebugContextLocation(row.file, row.function, row.line)

    @property
    def json(self) -> str:
        """All its keys, as a JSON object."""
        return self._source.context_json(self._id)

    @property
    def layer(self) -> str:
        """A JSON object with the key `layer`, which is how Graphcore's scripts read it. See `layerName`."""
        return json.dumps({"layer": self.layerName})

    @property
    def parents(self) -> List[DebugContext]:
        return contexts(self._source, [self._parent])

    @property
    def children(self) -> List[DebugContext]:
        return listed(self._source, DebugContext, ids(self._source.context_children(self._id)))


def contexts(source: Source, wanted: Iterable[int]) -> List[DebugContext]:
    """Those that the report has."""
    return listed(source, DebugContext, [id for id in wanted if id and source.has("debug") and source.context(id)])
