"""Holds Tilescope's promises against the compiler: makes each change in JAX, compiles again, and compares the memory.

    python prove.py CLI OUT [--built-on] [--model NAME]

The changes are all that Insights advises with a figure, what --fit finds for capacities of 60% and 30%, and the
largest batch for a capacity of double. Dumps and results stay in OUT, so a second run compiles only what is new. It
fails unless nine promises in ten hold and no change makes memory grow.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=8"

import models  # noqa: E402

MIB = 1 << 20


def parse_plan(flags: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    for flag in "--recompute", "--split":
        parser.add_argument(flag, action="append", default=[])
    for flag in "--micro-batches", "--batch", "--shard":
        parser.add_argument(flag, type=int)
    parser.add_argument("--pieces", type=int, default=2)
    parser.add_argument("--donate", action="store_true")
    return parser.parse_args(shlex.split(flags))


def needed_bytes(model: models.Model, folder: Path, flags: str) -> int:
    """By the compiler's own account. The unchanged model is dumped too."""
    known_file = folder / "compiled.json"
    known: dict[str, int] = json.loads(known_file.read_text()) if known_file.exists() else {}
    if flags not in known:
        options = {} if flags else {"xla_dump_to": str(folder / "dump"), "xla_dump_hlo_as_text": True}
        m = models.compile_model(model, parse_plan(flags), options).memory_analysis()
        known[flags] = m.argument_size_in_bytes + m.output_size_in_bytes + m.temp_size_in_bytes - m.alias_size_in_bytes
        known_file.write_text(json.dumps(known, indent=1))
    return known[flags]


def ask(cli: str, *arguments: str) -> Any:
    return json.loads(subprocess.run([cli, *arguments, "--json"], check=True, stdout=subprocess.PIPE).stdout)


def promises(cli: str, dump: str, total: int) -> Iterator[tuple[str, str, int, int | None]]:
    """The kind of each change, its flags, the bytes that it should free, and the capacity that it should then fit."""
    for advice in ask(cli, "insights", dump)["advice"]:
        if advice["estimated_bytes"] is not None:
            yield advice["kind"], advice["flags"], advice["estimated_bytes"], None
    for capacity in total * 6 // 10, total * 3 // 10:
        fit = ask(cli, "plan", dump, "--fit", "--capacity", str(capacity))
        if fit["fits"]:
            yield "fit", fit["flags"], fit["bytes_before"] - fit["bytes_after"], capacity
    largest = ask(cli, "plan", dump, "--capacity", str(2 * total))["largest_batch"]
    if largest:
        grown = ask(cli, "plan", dump, "--batch", str(largest))
        yield "largest batch", grown["flags"], grown["bytes_before"] - grown["bytes_after"], None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli")
    parser.add_argument("out", type=Path)
    parser.add_argument("--built-on", action="store_true", help="the half that the estimates were built on")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    outcomes: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    fitted: list[bool] = []
    for name, model in (models.BUILT_ON if arguments.built_on else models.HELD_OUT).items():
        if arguments.model not in (None, name):
            continue
        folder = arguments.out / name
        folder.mkdir(parents=True, exist_ok=True)
        total = needed_bytes(model, folder, "")
        seen = set()
        for kind, flags, promised, capacity in promises(arguments.cli, str(folder / "dump"), total):
            freed = total - needed_bytes(model, folder, flags)
            fitted += [total - freed <= capacity] if capacity else []
            if flags in seen:
                continue
            seen.add(flags)
            holds = abs(freed - promised) <= max(0.25 * abs(promised), 0.03 * total)
            outcomes[kind].append((holds, freed < 0 < promised))
            print(f"{name:20} of {total / MIB:6.1f} MiB, promised {promised / MIB:6.1f}, freed {freed / MIB:6.1f}"
                  f"  {'    ' if holds else 'MISS'}  {flags}", flush=True)
    outcomes["All"] = [outcome for of_kind in outcomes.values() for outcome in of_kind]
    print("\n| Change | Pairs | Promise held | Memory grew |\n|---|---|---|---|")
    for kind, pairs in outcomes.items():
        n_held, n_grown = sum(holds for holds, _ in pairs), sum(grew for _, grew in pairs)
        print(f"| {kind} | {len(pairs)} | {n_held} | {n_grown} |")
    print(f"\n{sum(fitted)} of the {len(fitted)} plans of --fit did fit.")
    return 0 if n_held >= 0.9 * len(outcomes["All"]) > 0 and n_grown == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
