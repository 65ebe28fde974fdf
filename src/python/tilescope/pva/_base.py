"""Lists, enumerations and the base of the objects that a report numbers."""

from __future__ import annotations

import enum
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, overload

from ._source import Source

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
E = TypeVar("E", bound="Enumeration")

if TYPE_CHECKING:
    _Array = array[int]
else:
    _Array = array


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

    def __repr__(self) -> str:
        shown = [repr(item) for item in self[:self._source.print_length]]
        if len(shown) < len(self):
            shown.append(f"... {len(self) - len(shown)} more")
        return f"[{', '.join(shown)}]"


def listed(source: Source, make: Callable[[Source, Any], T], keys: Sequence[Any]) -> List[T]:
    return List(source, partial(make, source), keys)


class Numbers(_Array):
    """64-bit integers that compare and print as a list does, and that NumPy takes as a buffer."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return self.tolist() == list(other) if isinstance(other, (list, tuple)) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return Numbers("q", found) if isinstance(index, slice) else found

    def __repr__(self) -> str:
        return repr(self.tolist())


def numbers(values: bytes | Iterable[int]) -> Numbers:
    return Numbers("q", values)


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


def options(source: Source, rows: list[tuple[str, str, bool]]) -> List[EngineOption]:
    return List(source, EngineOption._make, rows)
