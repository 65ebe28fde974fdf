"""Writes the dump of a training step of about N instructions, with its buffer assignment and a trace.

    python3 make-xla-dump.py FOLDER N

Each layer keeps an activation for the backward pass, and a loop carries all the updated weights in one tuple.
"""

import json
import sys
from pathlib import Path

ARRAY = "f32[128,128]{1,0}"
BYTES = 128 * 128 * 4
INSTRUCTIONS_PER_LAYER = 16


class Step:
    def __init__(self) -> None:
        self.computations: list[str] = []
        self.lines: list[str] = []
        self.schedule: list[str] = []
        self.lives: dict[str, list[int]] = {}
        self.arguments: list[str] = []
        self.kernels: list[str] = []

    def add(self, name: str, text: str, operands: list[str], op_name: str = "", shape: str = ARRAY) -> str:
        self.lines.append(f'  %{name} = {shape} {text}, metadata={{op_name="{op_name}"}}')
        for operand in operands:
            if operand in self.lives:
                self.lives[operand][1] = len(self.schedule)
        self.schedule.append(name)
        return name

    def define(self, name: str, text: str, operands: list[str], op_name: str) -> str:
        self.lives[name] = [len(self.schedule)] * 2
        (self.kernels if operands else self.arguments).append(name)
        return self.add(name, text, operands, op_name)

    def dot(self, a: str, b: str, scope: str) -> str:
        text = f"dot(%{a}, %{b}), lhs_contracting_dims={{1}}, rhs_contracting_dims={{0}}"
        return self.define(f"dot.{len(self.schedule)}", text, [a, b], f"jit(step)/{scope}/dot_general")

    def fusion(self, a: str, b: str, scope: str) -> str:
        n = len(self.schedule)
        self.computations.append(
            f"%fused.{n} {{\n  %a.{n} = {ARRAY} parameter(0)\n  %b.{n} = {ARRAY} parameter(1)\n"
            f"  ROOT %multiply.{n} = {ARRAY} multiply(%a.{n}, %b.{n})\n}}"
        )
        text = f"fusion(%{a}, %{b}), kind=kLoop, calls=%fused.{n}"
        return self.define(f"fusion.{n}", text, [a, b], f"jit(step)/{scope}/mul")

    def loop(self, values: list[str]) -> None:
        shape = f"({', '.join([ARRAY] * len(values))})"
        elements = [f"element.{n}" for n in range(len(values))]
        self.add("start", f"tuple(%{', %'.join(values)})", values, shape=shape)
        self.computations += [
            f"%test {{\n  %seen = {shape} parameter(0)\n  ROOT %go = pred[] constant(true)\n}}",
            f"%body {{\n  %state = {shape} parameter(0)\n"
            + "".join(f"  %{name} = {ARRAY} get-tuple-element(%state), index={n}\n" for n, name in enumerate(elements))
            + f"  ROOT %next = {shape} tuple(%{', %'.join(elements)})\n}}",
        ]
        self.schedule += ["seen", "go", "state", *elements, "next"]
        self.add("loop", "while(%start), condition=%test, body=%body", values, shape=shape)
        for n, value in enumerate(values):
            self.lives[f"loop{{{n}}}"] = [len(self.schedule) - 1, len(self.schedule) + n]
            self.add(f"result.{n}", f"get-tuple-element(%loop), index={n}", [])

    def assignment(self) -> str:
        lines = ["BufferAssignment:"]
        for n, name in enumerate(self.arguments):
            self.lives[name] = [0, len(self.schedule)]
            lines += [f"allocation {n}: size {BYTES}, parameter {n}:", f" value: <0 {name} @0> (size={BYTES},offset=0)"]
        others = [name for name in self.lives if not name.startswith("argument")]
        lines.append(f"allocation {len(self.arguments)}: size {BYTES * len(others)}, preallocated-temp:")
        lines += [f" value: <0 {name} @0> (size={BYTES},offset={BYTES * n})" for n, name in enumerate(others)]
        lines += [f"Total bytes used: {BYTES * len(self.lives)}", "  InstructionSequence:"]
        lines += [f"    {n}:{name}" for n, name in enumerate(self.schedule)]
        lines.append("  BufferLiveRange:")
        lines += [f"    {name}{'' if '{' in name else '{}'}:{life[0]}-{life[1]}" for name, life in self.lives.items()]
        return "\n".join(lines) + "\n"

    def trace(self) -> str:
        common = {"hlo_module": "step", "device_ordinal": "0", "run_id": "1"}
        events = [
            {"ph": "X", "pid": 1, "tid": 1, "ts": 10 * n, "dur": 1 + n % 7, "name": op, "args": common | {"hlo_op": op}}
            for n, op in enumerate(self.kernels)
        ]
        return json.dumps({"traceEvents": events})


def main() -> None:
    folder, n_layers = Path(sys.argv[1]), int(sys.argv[2]) // INSTRUCTIONS_PER_LAYER
    step = Step()
    weights = [step.define(f"argument.{n}", f"parameter({n})", [], f"p[{n}]") for n in range(n_layers + 1)]
    kept = [weights.pop()]
    for n, weight in enumerate(weights):
        product = step.dot(kept[-1], weight, f"jvp(block_{n // 50})/layer_{n}")
        kept.append(step.fusion(product, product, f"jvp(block_{n // 50})/layer_{n}"))
    gradient = kept.pop()
    for n in reversed(range(n_layers)):
        scope = f"transpose(jvp(block_{n // 50}))/layer_{n}"
        change = step.dot(kept[n], gradient, scope)
        gradient = step.fusion(step.dot(gradient, weights[n], scope), kept[n], scope)
        weights[n] = step.fusion(weights[n], change, "update") if n % 2 else change
    step.loop(weights)
    folder.mkdir(parents=True, exist_ok=True)
    stem = "module_0001.step.cpu_after_optimizations"
    parts = ["HloModule step, is_scheduled=true", *step.computations, "ENTRY %main {", *step.lines, "}\n"]
    (folder / f"{stem}.txt").write_text("\n".join(parts))
    (folder / f"{stem}-buffer-assignment.txt").write_text(step.assignment())
    (folder / "host.trace.json").write_text(step.trace())


if __name__ == "__main__":
    main()
