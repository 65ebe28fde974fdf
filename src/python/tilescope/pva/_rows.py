"""Names for the fields of the tuples that the core returns."""

from __future__ import annotations

from typing import NamedTuple


class OverviewRow(NamedTuple):
    format_version: str | None
    is_unstable_format: bool
    compiler_version: str | None
    package_hash: str | None
    time_stamp: str | None
    compute_instrumentation: str | None
    instruments_external_exchange: int | None
    n_compute_sets: int | None
    n_vertices: int | None
    n_edges: int | None
    n_variables: int | None
    architecture: str | None
    type: str | None
    n_ipus: int
    tiles_per_ipu: int
    n_replicas: int | None
    ipus_per_replica: int | None
    bytes_per_tile: int | None
    clock_hertz: int | None
    cycles: int | None


class ProgramRow(NamedTuple):
    type: int = 0
    name: str = ""
    context: int = 0
    stream_ends: int = 0
    compute_set: int | None = None
    callee: int | None = None
    repeat_count: int | None = None
    children: bytes = b""


class ComputeSetRow(NamedTuple):
    name: str
    context: int
    program: int | None
    first_group: int
    n_groups: int


class VariableRow(NamedTuple):
    id: int
    tile: int
    name: str
    offset: int
    size: int
    alignment: int | None
    category: int
    live_class: int
    tensor: int | None
    flags: int


class ContextRow(NamedTuple):
    parent: int
    layer: str | None
    category: str | None
    name: str | None
    file: str | None
    function: str | None
    line: int | None


class OperationRow(NamedTuple):
    context: int
    name: str
    type: str | None
    scope: str
    code_bytes: int | None
    estimated_cycles: int | None
    cycles: int | None
    flops: int | None
    memory_bytes: int | None


class RunRow(NamedTuple):
    id: int
    name: str
    start_microseconds: int | None
    end_microseconds: int | None
    first_step: int
    end_step: int


class StepOnIpuRow(NamedTuple):
    is_profiled: bool
    cycles: int
    n_active_tiles: int
    active_from: tuple[int, int, int]
    active_to: tuple[int, int, int]
    all_to: tuple[int, int, int]
    tile_balance: float
    active_tile_balance: float
    thread_balance: float


class BlockRow(NamedTuple):
    cycles_from: int
    cycles_to: int
    program: int | None
    is_stream_copy: bool
    is_flush: bool
    is_overflow: bool
