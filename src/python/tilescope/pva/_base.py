"""Lists, enumerations and the base of the objects that a report numbers."""

from __future__ import annotations

import enum
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar, overload

from tilescope._core import NotRecordedError

from ._source import Source

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
E = TypeVar("E", bound="Enumeration")


class List(Sequence[T_co]):
    """A read-only sequence that makes each item when it is asked for."""

    __slots__ = ("_source", "_make", "_keys")

    def __init__(self, source: Source, make: Callable[[Any], T_co], keys: Sequence[Any]) -> None:
        self._source = source
        self._make = make
        self._keys = keys

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[T_co]:
        return map(self._make, self._keys)

    @overload
    def __getitem__(self, index: int) -> T_co: ...

    @overload
    def __getitem__(self, index: slice) -> List[T_co]: ...

    def __getitem__(self, index: int | slice) -> T_co | List[T_co]:
        if isinstance(index, slice):
            return List(self._source, self._make, self._keys[index])
        try:
            key = self._keys[index]
        except IndexError:
            raise IndexError(f"Index {index} is out of range for a list of {len(self)}.") from None
        return self._make(key)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (List, list, tuple)):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other))

    def __add__(self, other: Iterable[T]) -> list[T_co | T]:
        return [*self, *other]

    def __radd__(self, other: Iterable[T]) -> list[T_co | T]:
        return [*other, *self]

    def copy(self) -> list[T_co]:
        return list(self)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> list[T_co]:
        """Its items stand for parts of the open report, which are not copied."""
        return list(self)

    def __repr__(self) -> str:
        shown = [repr(item) for item in self[:self._source.print_length]]
        if len(shown) < len(self):
            shown.append(f"... {len(self) - len(shown)} more")
        return f"[{', '.join(shown)}]"


def listed(source: Source, make: Callable[[Source, Any], T], keys: Sequence[Any]) -> List[T]:
    return List(source, partial(make, source), keys)


class Numbers(list[int]):
    """A list of figures, usually one for each tile."""

    __slots__ = ()

    def tolist(self) -> list[int]:
        return list(self)


def numbers(values: bytes | Iterable[int]) -> Numbers:
    return Numbers(array("q", values))


class Enumeration(enum.IntEnum):
    def __str__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)


def member(enumeration: type[E], name: str | None) -> E:
    """The member that a report spells like this, whatever its case and underscores; or Unknown."""
    wanted = (name or "").replace("_", "").lower()
    return next((each for each in enumeration if each.name.lower() == wanted), enumeration["Unknown"])


def exports_members(owner: type[T]) -> type[T]:
    """Makes the members of a class's enumerations its own too, as libpva does. A later one hides its namesake."""
    for nested in list(vars(owner).values()):
        if isinstance(nested, type) and issubclass(nested, Enumeration):
            for each in nested:
                setattr(owner, each.name, each)
    return owner


class Item:
    """Something that a report numbers. Two objects for the same thing of one report are equal."""

    def __init__(self, source: Source, id: int) -> None:
        self._source = source
        self._id = id

    def _identity(self) -> tuple[object, ...]:
        return type(self), self._source, self._id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Item) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        name = getattr(self, "name", None)
        return f"{type(self).__name__}({self._id}, {name!r})" if name else f"{type(self).__name__}({self._id})"


class EngineOption(NamedTuple):
    name: str
    value: str
    isDefault: bool


def options(rows: list[tuple[str, str, bool]]) -> list[EngineOption]:
    return [EngineOption(*row) for row in rows]


def estimates(source: Source, program: int | None, name: str) -> Numbers:
    """The estimated cycles of a program on each tile. `name` is for the error."""
    found = numbers(b"" if program is None else source.figure("estimatedCycles", program))
    if not found:
        raise NotRecordedError(f"The report has no cycle estimates for {name}. Compile again with the engine option "
                               "profiler.includeCycleEstimates set to true.")
    return found
