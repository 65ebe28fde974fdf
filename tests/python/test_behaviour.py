"""Opening, errors, lists, lifetimes and threads; and the examples of docs/python.md."""

import copy
import gc
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pva
from support import ROOT, changed, cli, new_folder, sample, shared, sql, synthetic


def open_files() -> list[str]:
    return [os.path.realpath(each) for each in Path("/proc/self/fd").iterdir()]


class Opening(unittest.TestCase):
    def test_two_paths(self) -> None:
        profile = changed(synthetic(), "") / "profile.pop"
        debug = synthetic() / "debug.cbor"
        expected = len(pva.openReport(filename=synthetic()).compilation.debugContexts())
        for report in pva.openReport(profile, debug), pva.openReport(profileFilename=profile, debugInfoFilename=debug):
            self.assertEqual(len(report.compilation.debugContexts()), expected)
        with self.assertRaisesRegex(pva.Error, "absent.cbor"):
            pva.openReport(profile, "absent.cbor")

    def test_a_path_that_is_not_utf8(self) -> None:
        folder = os.fsencode(new_folder()) + b"/caf\xe9"
        shutil.copytree(synthetic(), os.fsdecode(folder))
        self.assertEqual(pva.openReport(os.fsdecode(folder)).compilation.target.numTiles, 64)

    def test_errors_carry_the_message_of_the_command_line(self) -> None:
        cut = new_folder() / "profile.pop"
        cut.write_bytes((synthetic() / "profile.pop").read_bytes()[:50000])
        for path in new_folder() / "absent", new_folder(), cut:
            printed = subprocess.run([os.environ["TILESCOPE_CLI"], "summary", path], capture_output=True, text=True)
            with self.assertRaises(RuntimeError) as caught:
                pva.openReport(path)
            self.assertIsInstance(caught.exception, pva.Error)
            self.assertIn(path.name, str(caught.exception))
            self.assertIn(str(caught.exception), printed.stderr)

    def test_a_report_that_was_never_compiled(self) -> None:
        with self.assertRaisesRegex(pva.Error, "holds no data"):
            pva.openReport(sample("never-compiled"))

    def test_host_traces_are_refused(self) -> None:
        for attempt in pva.openReport, pva.openTrace, pva.TraceReport:
            with self.assertRaisesRegex(NotImplementedError, "does not read host traces"):
                attempt("run.pvti")

    def test_a_trace_has_processes_threads_and_events(self) -> None:
        spans = (("outer", 7, 2**63 + 1, 10, 5.5), ("inner", 7, 2**63 + 1, 11, 1), ("next", 7, 2**63 + 1, 20, 1),
                 ("other", "text", 3, 12, 2))
        events = [{"ph": "X", "name": name, "cat": "io", "pid": pid, "tid": tid, "ts": start, "dur": length}
                  for name, pid, tid, start, length in spans]
        path = new_folder() / "trace.json"
        path.write_text(json.dumps({"traceEvents": events}))
        trace = pva.openTrace(path)
        self.assertEqual(sorted(process.pid for process in trace.processes), [-1, 7])
        outer, following = trace.process(7).thread(2**63 + 1).events
        self.assertEqual((outer.label, outer.channel, outer.duration, following.start), ("outer", "io", 5.5, 10))
        self.assertEqual([(event.label, list(event.children())) for event in outer.children()], [("inner", [])])
        with self.assertRaises(IndexError):
            trace.process(8)

    def test_a_real_profile_has_its_kernels(self) -> None:
        processes = pva.openTrace(shared("samples/gpu/mi300-gemm")).processes
        threads = [thread for process in processes if "GPU:0" in process.name for thread in process.threads]
        self.assertEqual(sum(1 + len(event.children()) for thread in threads for event in thread.events), 54)

    def test_damage_is_a_warning_or_an_error(self) -> None:
        report = pva.openReport(changed(synthetic(), "DELETE FROM memory_by_tile WHERE tile = 3;"
                                                     "UPDATE vertex_instances SET instances_by_tile = x'01'"))
        with self.assertWarnsRegex(pva.ReportWarning, "63 of its 64 tiles"):
            self.assertIsNone(report.compilation.tiles[3].memory.total.includingGaps)
        self.assertEqual(len(report.warnings), 1)
        with self.assertRaisesRegex(pva.Error, "vertex_instances"):
            report.compilation.computeSets[0].vertices[0].countByTile

    def test_numbers_out_of_range(self) -> None:
        report = pva.openReport(synthetic())
        compilation = report.compilation
        step = compilation.livenessProgramSteps[0]
        for ask in (compilation.tiles.__getitem__, compilation.alwaysLiveVariablesForTile, compilation.debugContext,
                    compilation.loweredVariables.forTile, step.notAlwaysLiveMemoryForTile,
                    step.notAlwaysLiveMemoryForIpu, report.execution.blocks):
            for number in -100, 10**7, 2**32 + 1:
                self.assertRaises(IndexError, ask, number)


class Objects(unittest.TestCase):
    def test_lists(self) -> None:
        report = pva.openReport(synthetic())
        tiles = report.compilation.tiles
        self.assertEqual([tile.tileId for tile in tiles[-2::-30]], [62, 32, 2])
        self.assertEqual((tiles[-1].tileId, tiles.index(tiles[5]), next(reversed(tiles))), (63, 5, tiles[63]))
        self.assertEqual(len(set(tiles + tiles)), 64)
        self.assertNotEqual(tiles[0], pva.openReport(synthetic()).compilation.tiles[0])
        report.listPrintLength(2)
        self.assertEqual(repr(tiles), "[Tile(tileId=0), Tile(tileId=1), ... 62 more]")

    def test_lists_are_lazy(self) -> None:
        steps = pva.openReport(changed(synthetic(), "DELETE FROM steps WHERE id = 1")).execution.steps
        self.assertEqual(steps[2].program._id, sql(synthetic(), "SELECT program FROM steps WHERE id = 2")[0])
        self.assertRaises(pva.Error, getattr, steps[1], "program")

    def test_objects_keep_their_report_open_and_no_longer(self) -> None:
        folder = changed(synthetic(), "")
        self.addCleanup(gc.enable)
        gc.disable()
        memory = pva.openReport(folder).compilation.tiles[7].memory
        self.assertGreater(memory.category.stack.total, 0)
        self.assertEqual([memory.total.excludingGaps], sql(folder, "SELECT total FROM memory_by_tile WHERE tile = 7"))
        self.assertIn(str(folder / "profile.pop"), open_files())
        del memory
        self.assertNotIn(str(folder / "profile.pop"), open_files())

    def test_lists_work_as_lists(self) -> None:
        compilation = pva.openReport(synthetic()).compilation
        code = compilation.controlPrograms[0].controlCodeByTile
        self.assertEqual((json.loads(json.dumps(code)), len(code + [1]), len([1] + code)), (code.tolist(), 65, 65))
        self.assertCountEqual(json.loads(json.dumps(compilation.compilationParameters)),
                              map(list, sql(synthetic(), "SELECT name, value, is_default FROM compilation_parameters")))
        self.assertEqual(len(json.loads(json.dumps(compilation.allocationOrderByTile))), 32)
        for original in code, compilation.tiles:
            for duplicate in original.copy(), copy.copy(original), copy.deepcopy(original):
                duplicate.pop()
                self.assertEqual((len(duplicate), len(original), duplicate[5]), (63, 64, original[5]))

    def test_missing_estimates_name_the_option(self) -> None:
        with self.assertRaisesRegex(pva.NotRecordedError, "profiler.includeCycleEstimates"):
            pva.openReport(sample("qr")).compilation.computeSets[0].estimatedCyclesByTile

    def test_numpy_is_not_imported(self) -> None:
        script = "import pva, sys; pva.openReport(sys.argv[1]).execution.steps[0].cyclesByTile; print(*sys.modules)"
        modules = subprocess.check_output([sys.executable, "-c", script, synthetic()], text=True).split()
        self.assertIn("pva", modules)
        self.assertNotIn("numpy", modules)


class Threads(unittest.TestCase):
    def test_reading_lets_other_threads_run(self) -> None:
        # With so long an interval, the other thread runs only when this one gives up the interpreter's lock.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(100)
        folder = synthetic()
        ticks: list[None] = []
        done = threading.Event()

        def tick() -> None:
            while not done.wait(0.0001):
                ticks.append(None)

        threading.Thread(target=tick).start()
        self.addCleanup(done.set)
        n_interleaved = 0
        deadline = time.monotonic() + 30
        while not n_interleaved and time.monotonic() < deadline:
            lowered = pva.openReport(folder).compilation.loweredVariables
            before = len(ticks)
            len(lowered.allBriefVars)
            n_interleaved = len(ticks) - before
        self.assertGreater(n_interleaved, 0)

    def test_threads_share_a_report(self) -> None:
        compilation = pva.openReport(synthetic()).compilation

        def peak(tile: int) -> int:
            return max(step.notAlwaysLiveMemoryForTile(tile).bytes for step in compilation.livenessProgramSteps)

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(peak, range(64))),
                             sql(synthetic(), "SELECT not_always_live_max_bytes FROM memory_by_tile"))


class Examples(unittest.TestCase):
    def run_examples(self, folder: Path) -> None:
        examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL)
        memory, peak, operations = (
            subprocess.check_output([sys.executable, "-c", example], cwd=folder, text=True).splitlines()
            for example in examples)
        self.assertEqual([tuple(map(int, line.split())) for line in memory],
                         [(each["tile"], each["bytes_with_gaps"]) for each in cli("memory", folder)["tiles"]])
        self.assertEqual(sum(int(line.split()[0]) for line in peak) * cli("summary", folder)["replicas"],
                         max(cli("liveness", folder)["not_always_live"]))
        printed = {f"{each['cycles']} {each['name']}" for each in cli("operations", folder)["operations"]}
        self.assertTrue(operations)
        self.assertLessEqual(set(operations), printed)

    def test_on_a_synthetic_report(self) -> None:
        self.run_examples(synthetic())

    def test_on_a_real_report(self) -> None:
        self.run_examples(sample("integrals"))
