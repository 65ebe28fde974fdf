"""A profile's processes, threads and events, under libpva's names for host traces."""

from __future__ import annotations

import operator
import os
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import Union

from tilescope import _core

from ._base import List
from ._source import NO_ID, Source, ids

Path = Union[str, bytes, "os.PathLike[str]", "os.PathLike[bytes]"]


class _Lane:
    """Events that nest, by start."""

    def __init__(self, source: Source, number: int) -> None:
        self.source = source
        self.number = number

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """By event; those of NO_ID are the outermost."""
        children: dict[int, list[int]] = {}
        for index, parent in enumerate(ids(self.source.lane_parents(self.number))):
            children.setdefault(parent, []).append(index)
        return children

    def within(self, parent: int) -> List[Event]:
        return List(self.source, lambda index: Event(self, index), self.children.get(parent, []))


class Event:
    """`start` and `duration` are in microseconds, and `start` counts from the profile's first event."""

    __slots__ = ("_lane", "_index", "label", "channel", "start", "duration")

    def __init__(self, lane: _Lane, index: int) -> None:
        self._lane = lane
        self._index = index
        self.label, self.channel, start, end = lane.source.lane_event(lane.number, index)
        self.start = start / 1000
        self.duration = (end - start) / 1000

    def children(self) -> Sequence[Event]:
        return self._lane.within(self._index)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Event) and (self._lane, self._index) == (other._lane, other._index)

    def __hash__(self) -> int:
        return hash((self._lane, self._index))

    def __repr__(self) -> str:
        return f"<Event {self.label!r}, {self.duration} µs>"


class Thread:
    def __init__(self, tid: int, name: str) -> None:
        self.tid = tid
        self.name = name
        self._lanes: list[_Lane] = []

    @cached_property
    def events(self) -> Sequence[Event]:
        """The outermost, by start."""
        if len(self._lanes) == 1:
            return self._lanes[0].within(NO_ID)
        return sorted((event for lane in self._lanes for event in lane.within(NO_ID)), key=operator.attrgetter("start"))

    def __repr__(self) -> str:
        return f"<Thread {self.tid} {self.name!r}>"


class Process:
    def __init__(self, pid: int, name: str) -> None:
        self.pid = pid
        self.name = name
        self._threads: dict[int, Thread] = {}

    @property
    def threads(self) -> list[Thread]:
        return list(self._threads.values())

    def thread(self, tid: int) -> Thread:
        if tid not in self._threads:
            raise IndexError(f"Process {self.pid} has no thread {tid}.")
        return self._threads[tid]

    def __repr__(self) -> str:
        return f"<Process {self.pid} {self.name!r}>"


class TraceReport:
    """An id that the file lacks, gives as text, or has used for another process is a negative number."""

    def __init__(self, filename: Path) -> None:
        path = os.fsencode(filename)
        if path.endswith(b".pvti"):
            raise NotImplementedError(
                "Tilescope does not read host traces (.pvti). Open them with the Poplar SDK's own libpva or with the "
                "PopVision System Analyser."
            )
        source = Source(path, b"")
        spare_ids = count(-1, -1)
        by_number: dict[int, Process] = {}
        self._processes: dict[int, Process] = {}
        for lane, number, pid, tid, process_name, thread_name in source.lanes():
            if number not in by_number:
                pid = next(spare_ids) if pid is None or pid in self._processes else pid
                by_number[number] = self._processes[pid] = Process(pid, process_name)
            tid = next(spare_ids) if tid is None else tid % 2**64
            by_number[number]._threads.setdefault(tid, Thread(tid, thread_name))._lanes.append(_Lane(source, lane))
        if not by_number:
            raise _core.NotRecordedError("This report has no threads. Open it with openReport().")

    @property
    def processes(self) -> list[Process]:
        return list(self._processes.values())

    def process(self, pid: int) -> Process:
        if pid not in self._processes:
            raise IndexError(f"The profile has no process {pid}.")
        return self._processes[pid]


def openTrace(filename: Path) -> TraceReport:
    """Opens a profile of XLA or PyTorch, or any Chrome trace."""
    return TraceReport(filename)
