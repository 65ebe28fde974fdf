"""The figures of an execution equal the command line's and the file's own."""

import operator
import unittest
from pathlib import Path

import pva
from support import changed, cli, sample, sql, synthetic


class Synthetic(unittest.TestCase):
    def find(self) -> Path:
        return synthetic()

    def setUp(self) -> None:
        self.folder = self.find()
        self.report = pva.openReport(self.folder)
        self.execution = self.report.execution
        self.per_ipu = self.report.compilation.target.tilesPerIpu

    def test_totals(self) -> None:
        printed = cli("trace", self.folder)
        totals = self.execution.totalCycles
        self.assertEqual(totals.total, printed["cycles"])
        names = {"compute": "compute", "doExchange": "internal_exchange", "globalExchange": "global_exchange",
                 "streamCopy": "stream_copy", "streamCopyBegin": "stream_copy_begin",
                 "streamCopyEnd": "stream_copy_end", "sync": "sync"}
        self.assertEqual({key: getattr(totals, name) for name, key in names.items()}, printed["tile_cycles"])
        self.assertEqual(sum(sum(step.cyclesByTile) for step in self.execution.steps),
                         sum(printed["tile_cycles"].values()))

    def test_runs(self) -> None:
        runs = self.execution.runs
        self.assertEqual(
            [(run.name, run.microseconds.start, run.microseconds.end - run.microseconds.start, len(run.steps))
             for run in runs],
            sql(self.folder, "SELECT name, start_epoch_time_microseconds, elapsed_microseconds, num_steps FROM runs"))
        steps = [step for run in runs for step in run.steps]
        self.assertEqual(steps, self.execution.steps[:len(steps)])
        self.assertCountEqual([(each.name, each.value) for each in runs[0].executionParameters],
                              sql(self.folder, "SELECT name, value FROM execution_parameters WHERE run = 0"))

    def test_every_step_has_a_program(self) -> None:
        rows = sql(self.folder, "SELECT replace(type || ' ', 'StreamCopy ', 'StreamCopyMid '), program, sync_type, "
                                "compute_set FROM steps")
        self.assertEqual(len(self.execution.steps), len(rows))
        for step, (kind, program, sync_type, compute_set) in zip(self.execution.steps, rows):
            self.assertEqual(step.program.type.name, kind.strip())
            self.assertEqual([each._id for each in step.computeSets], [] if compute_set is None else [compute_set])
            if program is not None:
                self.assertEqual(step.program, self.report.compilation.programs[program])
            else:
                self.assertEqual(step.program.name, sync_type)
                self.assertEqual(step.program.syncType.name, "Internal" if sync_type == "Internal" else "Unknown")

    def test_the_figures_of_an_ipu_follow_from_its_tiles(self) -> None:
        def spread(values: list[int]) -> tuple[int, int]:
            return min(values, default=0), max(values, default=0)

        starts = [0] * self.per_ipu
        for step in self.execution.steps:
            cycles, ipu = step.cyclesByTile[:self.per_ipu], step.ipus[0]
            ends = list(map(operator.add, starts, cycles))
            active = [tile for tile, count in enumerate(cycles) if count]
            self.assertEqual((ipu.profiled, ipu.cycles, ipu.activeTiles), (True, max(cycles), len(active)))
            self.assertEqual(
                [(each.min, each.max) for each in (*ipu.allCycles, *ipu.activeCycles)],
                [spread(starts), spread(ends), spread([starts[t] for t in active]), spread([ends[t] for t in active])])
            self.assertAlmostEqual(ipu.allCycles.cyclesTo.average, sum(ends) / len(ends), delta=1)
            if active:
                self.assertAlmostEqual(ipu.tileBalance, sum(cycles) / max(cycles) / len(cycles))
                self.assertAlmostEqual(ipu.activeTileBalance, sum(cycles) / max(cycles) / len(active))
            starts = ends

    def test_data(self) -> None:
        step = next(each for each in self.execution.steps
                    if isinstance(each.program, pva.DoExchangeProgram) and each.ipus[0].dataIn)
        received = step.program.bytesReceivedByTile[:self.per_ipu]
        sent = step.program.bytesSentByTile[:self.per_ipu]
        ipu = step.ipus[0]
        self.assertEqual((ipu.dataIn, ipu.dataOut), (sum(received), sum(sent)))
        busiest = max(map(operator.add, received, sent))
        self.assertAlmostEqual(ipu.dataBalance, (sum(received) + sum(sent)) / busiest / self.per_ipu)


class Integrals(Synthetic):
    def find(self) -> Path:
        return sample("integrals")


class Pi(Synthetic):
    def find(self) -> Path:
        return sample("pi")


class Others(unittest.TestCase):
    def test_an_ipu_that_was_not_profiled_gives_zeros(self) -> None:
        steps = pva.openReport(synthetic()).execution.steps
        step = next(each for each in steps if each.ipus[1].dataIn)
        ipu = step.ipus[3]
        self.assertEqual(
            {ipu.profiled, ipu.cycles, ipu.activeTiles, ipu.dataIn, ipu.dataOut, ipu.dataBalance, ipu.tileBalance,
             ipu.activeTileBalance, ipu.threadBalance, *ipu.activeCycles.cyclesTo, *ipu.allCycles.cyclesFrom}, {0})
        self.assertEqual(step.cyclesByTile[32:], [0] * 32)

    def test_a_program_that_was_not_run(self) -> None:
        execution = pva.openReport(synthetic("execution=0")).execution
        self.assertEqual((execution.runs, execution.steps, execution.blocks(0)), ([], [], []))
        self.assertEqual(set(execution.totalCycles), {None})

    def test_active_cycles_that_were_not_measured(self) -> None:
        folder = changed(synthetic(), "UPDATE execution_cycle_totals SET tile_cycles_active_compute = 0")
        self.assertIsNone(pva.openReport(folder).execution.totalCycles.activeCompute)

    def test_the_cycles_of_a_run(self) -> None:
        folder = changed(synthetic(), "UPDATE runs SET start_cycles_by_ipu = NULL, end_cycles_by_ipu = NULL;"
                                      "UPDATE runs SET start_cycles_by_ipu = x'8886', "
                                      "end_cycles_by_ipu = x'880BC0' WHERE id = 1")
        runs = pva.openReport(folder).execution.runs
        self.assertEqual(runs[0].cyclesByIpu, [])
        self.assertEqual([(each.start, each.end) for each in runs[1].cyclesByIpu], [(6, 1472)] * 4)

    def test_blocks(self) -> None:
        folder = synthetic("lightweight=1")
        execution = pva.openReport(folder).execution
        for tile in sql(folder, "SELECT DISTINCT tile FROM blocks"):
            self.assertCountEqual(
                [(each.tile, each.cyclesFrom, each.cyclesTo, each.isStreamCopy, each.isBlockFlush)
                 for each in execution.blocks(tile)],
                sql(folder, "SELECT tile, cycles_from, cycles_to, type = 1, type = 4 FROM blocks WHERE tile = ?", tile))
        self.assertEqual(execution.blocks(0), execution.blocks(0))
        self.assertEqual(len({*execution.blocks(0)[:2], *execution.blocks(0)[:2]}), 2)
        self.assertIsNone(execution.totalCycles.compute)
        self.assertIn(pva.Program.Type.Block, {each.program.type for each in execution.blocks(0)})
        self.assertEqual(pva.openReport(synthetic()).execution.blocks(0), [])
