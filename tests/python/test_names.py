"""Every name of libpva's reference exists, and gives a value on real objects."""

import enum
import inspect
import re
import unittest
from collections.abc import Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import pva
from support import sample, shared, synthetic

Found = dict[type, list[Any]]

# What Graphcore's own scripts use beyond the reference.
UNLISTED = {
    "CompilationReport": "graph.numComputeSets tiles ipus",
    "IPU": "tiles",
    "Target": "numIPUs tilesPerIpu bytesPerTile bytesPerIPU clockFrequency numReplicas ipusPerReplica tilesPerReplica "
    "memoryPerReplica",
    "ProfileReportVersion": "major minor point isUnstableFormat",
    "PoplarVersion": "major minor point string packageHash",
    "Memory": "total.includingGaps total.excludingGaps",
    "VertexMemory": "codeBytes",
    "Program": "name _id",
    "ComputeSet": "name",
    "VertexType": "name",
    "VertexInstances": "countByTile",
    "Variable": "name size _id",
    "LoweredVariable": "id _id name bytes tileId alwaysLive equivalenceClass.id hasUnloweredVar",
    "Interval": "start end",
    "DebugContext": "id json layer parents location",
    "ExecutionReport": "runs totalCycles.total",
    "Run": "name microseconds.start",
    "ExecutionStepIpu": "activeCycles.cyclesFrom.max",
    "Block": "tile cyclesFrom cyclesTo program isStreamCopy",
    "Operation": "name programs vars replacedDebugContext",
}


def follow(start: object, path: str) -> Any:
    return reduce(getattr, path.split("."), start)


def answers(value: object, first_variable: pva.Variable) -> Iterator[object]:
    """Reads every public attribute, and calls every method that asks a question."""
    arguments = {"tile": 0, "ipu": 0, "variable": first_variable}
    for name in dir(value):
        if name.startswith("_") or name in dir(tuple) and isinstance(value, tuple):
            continue
        try:
            answer = getattr(value, name)
        except pva.NotRecordedError:
            if name != "estimatedCyclesByTile":
                raise
            continue
        if not inspect.ismethod(answer):
            yield answer
        elif set(wanted := inspect.signature(answer).parameters) <= set(arguments):
            yield answer(*(arguments[key] for key in wanted))


def crawl(folder: Path, found: Found) -> None:
    """Collects a few objects of each class that can be reached from a report."""
    report = pva.openReport(folder)
    variable = report.compilation.alwaysLiveVariables[0]
    seen: Found = {}
    waiting: list[Any] = [report, pva.OperationAnalysis(report), *report.compilation.programs]
    while waiting:
        value = waiting.pop()
        repr(value)
        if isinstance(value, (pva.List, list)):
            waiting += value[:2] + value[-1:]
        elif type(value).__module__.startswith("tilescope") and not isinstance(value, enum.Enum):
            if len(seen.setdefault(type(value), [])) < 4:
                seen[type(value)].append(value)
                waiting += answers(value, variable)
    for kind, values in seen.items():
        found.setdefault(kind, []).extend(values)


def instances(found: Found, kind: type) -> list[Any]:
    return [value for each, values in found.items() if issubclass(each, kind) for value in values]


def reference_entries() -> Iterator[tuple[str, str, Sequence[str]]]:
    """The enclosing class, the kind of entry, and its parts."""
    text = shared("reference/libpva-python-api.txt").read_text().split("3.3. Trace reports")[0]
    patterns = {
        "class": r"- class pva\.([\w.]+)$",
        "nested": r"- class (\w+)$",
        "property": r"- property (\w+)$",
        "method": r"- (\w+)\(self",
        "member": r"- (\w+) = <(\w+)\.\w+: (\d+)>$",
    }
    owner = ""
    for line in text.splitlines():
        for kind, pattern in patterns.items():
            if match := re.match(pattern, line):
                owner = match[1] if kind == "class" else owner
                yield owner, kind, match.groups()


class Names(unittest.TestCase):
    def check_member(self, owner: Any, name: str, enumeration: str, number: str) -> None:
        value = (owner if owner.__name__ == enumeration else getattr(owner, enumeration))[name]
        self.assertEqual((value.name, value.value, int(value)), (name, int(number), int(number)))
        self.assertEqual((repr(value), str(value)), (f"<{enumeration}.{name}: {number}>", f"{enumeration}.{name}"))
        self.assertEqual(getattr(owner, name).name, name)

    def test_the_reference_against_the_samples(self) -> None:
        real: Found = {}
        for name in "integrals", "pi", "pi-earlier", "qr":
            crawl(sample(name), real)
        made_up: Found = {}
        crawl(synthetic(), made_up)
        n_checked = 0
        only_synthetic = set()
        for owner_name, kind, parts in reference_entries():
            with self.subTest(owner=owner_name, entry=parts):
                owner = follow(pva, owner_name)
                nested = [each for each in (owner, *vars(owner).values()) if isinstance(each, enum.EnumMeta)]
                if kind == "member":
                    self.check_member(owner, *parts)
                elif kind == "nested":
                    self.assertIn(getattr(owner, parts[0]), nested)
                elif kind == "method":
                    self.assertTrue(callable(getattr(owner, parts[0])))
                elif kind == "property" and parts[0] in ("name", "value") and nested:
                    self.assertTrue(all(hasattr(each, parts[0]) for each in nested[0]))
                elif kind == "property":
                    if not instances(real, owner):
                        only_synthetic.add(owner_name)
                    objects = instances(real, owner) + instances(made_up, owner)
                    self.assertTrue(objects)
                    self.assertNotIn(None, [getattr(each, parts[0]) for each in objects])
                n_checked += 1
        self.assertGreater(n_checked, 300)
        self.assertLessEqual(only_synthetic, {"GlobalExchangeProgram", "SetLocalConsensusFromVarProgram"})

    def test_the_names_in_annotations(self) -> None:
        text = shared("reference/libpva-python-api.txt").read_text()
        paths = set(re.findall(r"\bpva\.(\w+(?:\.\w+)*)", text))
        self.assertGreater(len(paths), 100)
        for path in paths:
            with self.subTest(path=path):
                self.assertTrue(callable(follow(pva, path)))

    def test_the_names_that_scripts_use(self) -> None:
        found: Found = {}
        crawl(synthetic(), found)
        crawl(synthetic("lightweight=1"), found)
        for owner, paths in UNLISTED.items():
            for path in paths.split():
                with self.subTest(owner=owner, path=path):
                    values = [follow(each, path) for each in instances(found, getattr(pva, owner))]
                    self.assertTrue(values)
                    # The lightweight profile, which comes last, has no totals.
                    self.assertNotIn(None, values[:-1] if path == "totalCycles.total" else values)

    def test_both_names_are_one_module(self) -> None:
        import tilescope.pva

        for name in tilescope.pva.__all__:
            self.assertIs(getattr(pva, name), getattr(tilescope.pva, name))
            self.assertIs(getattr(pva.pva_core, name), getattr(tilescope.pva, name))

    def test_a_visitor_gets_each_program_by_its_type(self) -> None:
        class Visitor(pva.ProgramVisitor):
            def __init__(self) -> None:
                self.repeats: list[pva.Program] = []
                self.others: list[pva.Program] = []

            def visitRepeat(self, program: pva.RepeatProgram) -> None:
                self.repeats.append(program)

            def visitProgram(self, program: pva.Program) -> None:
                self.others.append(program)

        visitor = Visitor()
        programs = pva.openReport(synthetic()).compilation.programs
        for program in programs:
            program.accept(visitor)
            self.assertEqual(type(program).__name__, f"{program.type.name}Program")
        self.assertEqual({each.type for each in visitor.repeats}, {pva.Program.Type.Repeat})
        self.assertEqual({each.type for each in visitor.others},
                         set(pva.Program.Type) - {pva.Program.Type.Repeat, pva.Program.Type.Unknown})
        self.assertEqual(len(visitor.repeats) + len(visitor.others), len(programs))
