"""Programs, grouped by the operation of the model that they serve."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ._base import Item, List, listed
from ._debug import DebugContext, contexts
from ._programs import Program, program
from ._report import Report
from ._rows import OperationRow
from ._source import NO_ID, Source, ids
from ._variables import LoweredVariable


class _Layer:
    def __init__(self, source: Source, wanted: str | None) -> None:
        self.source = source
        self.name, self.rows, of_program = source.operations(wanted)
        self._of_program = ids(of_program)

    def _group(self, indices: Sequence[int]) -> dict[int, list[int]]:
        groups: dict[int, list[int]] = {}
        for position, index in enumerate(indices):
            groups.setdefault(index, []).append(position)
        return groups

    @cached_property
    def programs(self) -> dict[int, list[int]]:
        return self._group(self._of_program)

    @cached_property
    def steps(self) -> dict[int, list[int]]:
        programs = self.source.programs_of_steps if self.source.has("liveness") else ()
        return self._group([self._of_program[id] if id < len(self._of_program) else -1 for id in programs])

    def operation(self, index: int) -> Operation:
        return Operation(self, index, self.rows[index])


class Operation(Item):
    """One operation, with the figures of `tilescope-cli operations`. One that is not recorded is None."""

    def __init__(self, layer: _Layer, index: int, fields: tuple[Any, ...]) -> None:
        super().__init__(layer.source, index)
        row = OperationRow(*fields)
        self._layer = layer
        self._context = row.context
        self.name = row.name
        self.type = row.type
        self.scope = row.scope
        self.codeBytes = row.code_bytes
        self.estimatedCycles = row.estimated_cycles
        self.cycles = row.cycles
        self.flops = row.flops
        self.memoryBytes = row.memory_bytes

    def _identity(self) -> tuple[object, ...]:
        return (*super()._identity(), self._layer.name)

    @property
    def debugContext(self) -> DebugContext | None:
        """None in the layer `steps`, which needs no debug information."""
        return DebugContext(self._source, self._context) if self._context else None

    @property
    def replacedDebugContext(self) -> List[DebugContext]:
        """For a call that PopART made by outlining, the operations in whose place it stands."""
        context = self.debugContext if self._layer.name == "popart" else None
        replaced = json.loads(context.json).get("replacedDebugContextIds", "") if context else ""
        return contexts(self._source, map(int, re.findall(r"\b\d{1,9}\b", str(replaced))))

    def programs(self) -> List[Program]:
        return listed(self._source, program, self._layer.programs.get(self._id, ()))

    @property
    def vars(self) -> List[LoweredVariable]:
        """Those of its programs, each once."""
        found = dict.fromkeys(id for each in self.programs() for id in each._variable_ids())
        return listed(self._source, LoweredVariable, self._source.in_first_replica(list(found)))

    @property
    def firstStepIndex(self) -> int | None:
        """In `livenessProgramSteps`."""
        return min(self._layer.steps.get(self._id, ()), default=None)

    @property
    def lastStepIndex(self) -> int | None:
        return max(self._layer.steps.get(self._id, ()), default=None)


class OperationAnalysis:
    """The operations of one debug layer: by default, of the one closest to the user's model.

    They are in the order of their first steps. Those without a step come last.
    """

    def __init__(self, report: Report, layer: str | None = None) -> None:
        found = _Layer(report._source, layer)
        self.layer = found.name
        order = sorted(range(len(found.rows)), key=lambda index: found.steps.get(index, [NO_ID])[0])
        self.operations = List(report._source, found.operation, order)
