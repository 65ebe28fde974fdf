"""The figures of a compilation equal the command line's and the file's own."""

import json
import sqlite3
import unittest
from contextlib import closing
from pathlib import Path

import pva
from support import changed, cli, new_folder, sample, shared, sql, synthetic


class Synthetic(unittest.TestCase):
    def find(self) -> Path:
        return synthetic()

    def setUp(self) -> None:
        self.folder = self.find()
        self.report = pva.openReport(str(self.folder / "profile.pop"))
        self.compilation = self.report.compilation
        self.last_tile = len(self.compilation.tiles) - 1
        self.n_replicas, self.replica_tiles = sql(
            self.folder, "SELECT num_replicas, count(*) / num_replicas FROM target_info, memory_by_tile")[0]

    def test_summary(self) -> None:
        summary = cli("summary", self.folder)
        target, graph = self.compilation.target, self.compilation.graph
        self.assertEqual(
            [target.numIPUs, target.numTiles, target.bytesPerTile, graph.numComputeSets, graph.numVertices,
             graph.numVars, len(self.report.execution.runs), self.report.execution.totalCycles.total or None],
            [summary[key] for key in "ipus tiles bytes_per_tile compute_sets vertices variables runs cycles".split()])
        self.assertEqual([self.report.version[:3]], sql(self.folder, "SELECT major, minor, point FROM version_info"))
        self.assertEqual([self.report.poplarVersion],
                         sql(self.folder, "SELECT major, minor, point, string, package_hash FROM poplar_version"))
        self.assertCountEqual(self.compilation.compilationParameters,
                              sql(self.folder, "SELECT name, value, is_default FROM compilation_parameters"))
        settings = self.report.instrumentationSettings
        self.assertIs(settings.compute, settings.ComputeInstrumentationLevel.Tile)

    def test_target(self) -> None:
        target = self.compilation.target
        columns = {name.replace("_", "").lower(): name
                   for name in sql(self.folder, "SELECT name FROM pragma_table_info('target_info')")}
        stated = [name for name in dir(target)
                  if name.lower() in columns and type(getattr(target, name)) in (int, float)]
        self.assertGreater(len(stated), 38)
        for name in stated:
            self.assertEqual([getattr(target, name)],
                             sql(self.folder, f"SELECT ifnull({columns[name.lower()]}, 0) FROM target_info"), name)
        self.assertEqual(target.memoryRegionOffsets, [0, target.interleavedMemoryStart])
        self.assertEqual(target.memoryElementOffsets[:2], [0, 16384])
        self.assertIs(target.architecture, pva.IPU.Architecture.Ipu2)
        replicas = self.compilation.replicas
        self.assertEqual([tile for replica in replicas for ipu in replica.ipus for tile in ipu.tiles],
                         self.compilation.tiles)
        self.assertEqual(replicas[-1].tiles, self.compilation.tiles[-target.tilesPerReplica:])
        self.assertEqual([tile.relativeSyncDelay for tile in self.compilation.tiles[:9]],
                         sql(self.folder, "SELECT delay FROM relative_sync_delay WHERE tile < 9"))

    def test_memory(self) -> None:
        tiles = self.compilation.tiles
        self.assertEqual([(t.tileId, t.memory.total.excludingGaps, t.memory.total.includingGaps) for t in tiles],
                         [(t["tile"], t["bytes"], t["bytes_with_gaps"]) for t in cli("memory", self.folder)["tiles"]])
        self.assertEqual(
            [(m.interleaved.includingGaps, m.nonInterleaved.excludingGaps, m.overflowed.excludingGaps,
              m.alwaysLiveBytes, m.notAlwaysLiveBytes) for m in (tile.memory for tile in tiles)],
            sql(self.folder, "SELECT interleaved_including_gaps, non_interleaved, overflowed, always_live_bytes, "
                             "not_always_live_max_bytes FROM memory_by_tile"))

    def test_categories(self) -> None:
        for tile in 0, self.last_tile:
            memory = self.compilation.tiles[tile].memory
            for name, size in sql(self.folder, "SELECT name, (SELECT total(size_bytes) FROM vars_info WHERE tile = ? "
                                               "AND bitset & 1 AND category = id) FROM var_categories", tile):
                self.assertEqual(getattr(memory.category, name).total, size, name)
            stack = memory.category.stack
            self.assertEqual(sum(stack.nonInterleaved + stack.interleaved + stack.overflowed), stack.total)
            self.assertEqual([each.type.name for each in memory.vertices],
                             sql(self.folder, "SELECT name FROM vertex_types"))
            self.assertTrue(0 < max(each.codeBytes for each in memory.vertices) <= memory.category.vertexCode.total)

    def test_liveness(self) -> None:
        printed = cli("liveness", self.folder)
        steps = self.compilation.livenessProgramSteps
        curve = [step.notAlwaysLiveMemory.bytes for step in steps]
        self.assertEqual([each * self.n_replicas for each in curve], printed["not_always_live"])
        self.assertEqual(sum(each.size for each in self.compilation.alwaysLiveVariables) * self.n_replicas,
                         printed["always_live"])
        self.assertEqual([step.program._id for step in steps],
                         sql(self.folder, "SELECT program_id FROM depth_first_steps"))
        peak = steps[curve.index(max(curve))]
        variables = peak.notAlwaysLiveMemory.variables
        self.assertEqual(sum(each.size for each in variables), max(curve))
        self.assertEqual(peak.notAlwaysLiveBytesForVariable(variables[-1]), variables[-1].size)
        by_ipu = [peak.notAlwaysLiveMemoryForIpu(ipu) for ipu in range(len(self.compilation.ipus))]
        self.assertEqual(sum(each.bytes for each in by_ipu), max(curve) * self.n_replicas)
        self.assertEqual(sum(each.size for each in by_ipu[-1].variables), by_ipu[-1].bytes)

    def test_liveness_of_a_tile(self) -> None:
        printed = cli("liveness", self.folder, "--tile", str(self.last_tile))
        by_step = [step.notAlwaysLiveMemoryForTile(self.last_tile) for step in self.compilation.livenessProgramSteps]
        self.assertEqual([each.bytes for each in by_step], printed["not_always_live"])
        self.assertEqual(sum(each.size for each in max(by_step, key=lambda each: each.bytes).variables),
                         self.compilation.tiles[self.last_tile].memory.notAlwaysLiveBytes)
        self.assertEqual(sum(each.size for each in self.compilation.alwaysLiveVariablesForTile(self.last_tile)),
                         printed["always_live"])

    def test_lowered_variables(self) -> None:
        lowered = self.compilation.loweredVariables
        self.assertEqual(
            sorted((v.id, v.tileId, v.bytes, v.offset, v.equivalenceClass.id) for v in lowered.allBriefVars),
            sql(self.folder, "SELECT var_id, tile, size_bytes, offset, equivalence_class FROM vars_info "
                             "WHERE bitset & 1 AND tile < ?", self.replica_tiles))
        on_tile = lowered.forTile(1)
        self.assertEqual(sum(each.bytes for each in on_tile if each.alwaysLive),
                         self.compilation.tiles[1].memory.alwaysLiveBytes)
        self.assertLessEqual(set(self.compilation.allocationOrderByTile[1]), {each.id for each in on_tile})
        self.assertTrue(self.compilation.allocationOrderByTile[1])
        tensor = next(each.unloweredVar for each in on_tile if each.hasUnloweredVar)
        self.assertCountEqual([each.id for each in lowered.forVar(tensor)], sql(
            self.folder, "SELECT var_id FROM vars_info WHERE bitset & 1 AND unlowered_var_id = ? AND tile < ?",
            tensor._id, self.replica_tiles))

    def test_classes_give_the_curve(self) -> None:
        steps = self.compilation.livenessProgramSteps
        curve = [0] * len(steps)
        for variable in self.compilation.loweredVariables.forTile(1):
            for interval in variable.equivalenceClass.steps:
                for step in range(interval.start, interval.end):
                    curve[step] += variable.bytes
        always = self.compilation.tiles[1].memory.alwaysLiveBytes
        self.assertEqual(curve, [always + step.notAlwaysLiveMemoryForTile(1).bytes for step in steps])

    def test_programs(self) -> None:
        programs = self.compilation.programs
        self.assertEqual([(each._id, each.type.name) for each in programs], sql(
            self.folder, "SELECT p.id, t.name FROM programs p JOIN program_types t ON variant = t.id ORDER BY 1"))
        self.assertEqual([each._id for each in self.compilation.controlPrograms],
                         sql(self.folder, "SELECT program FROM control_programs"))
        self.assertEqual([each._id for each in self.compilation.functions],
                         sql(self.folder, "SELECT program FROM function_programs"))
        self.assertCountEqual([each.repeatCount for each in programs if isinstance(each, pva.RepeatProgram)],
                              sql(self.folder, "SELECT repeat_count FROM program_type_repeat"))
        exchanges = [each for each in programs if isinstance(each, pva.DoExchangeProgram)]
        self.assertEqual({each.id for exchange in exchanges for each in exchange.vars}, set(sql(
            self.folder, "SELECT var_id FROM exchange_regions r JOIN program_type_do_exchange "
                         "ON r.id IN (source_regions_id, destination_regions_id)")))
        variable = next(each.vars[0] for each in exchanges if each.vars)
        self.assertEqual([(variable.tileId, variable.bytes)],
                         sql(self.folder, "SELECT tile, size_bytes FROM vars_info WHERE var_id = ?", variable.id))

    def test_compute_sets(self) -> None:
        sets = self.compilation.computeSets
        self.assertEqual([each.name for each in sets], sql(self.folder, "SELECT name FROM compute_sets"))
        groups = [group for each in sets for group in each.vertices]
        self.assertEqual([sum(group.countByTile) for group in groups], [group.count for group in groups])
        self.assertLessEqual({(each.type.name, each.type.size, each.type.source) for each in groups}, set(sql(
            self.folder, "SELECT name, size, CASE source WHEN 'asm' THEN 0 WHEN 'c++' THEN 1 ELSE 2 END "
                         "FROM vertex_types")))

    def test_operations(self) -> None:
        analysis = pva.OperationAnalysis(self.report)
        printed = cli("operations", self.folder, "--layer", analysis.layer)["operations"]
        ours = [(each.name, each.codeBytes, each.cycles, each.flops) for each in analysis.operations]
        theirs = [(each["name"], each["code_bytes"], each["cycles"], each["flops"]) for each in printed]
        for row in ours:
            theirs.remove(row)
        self.assertLessEqual(len(theirs), 1)  # what belongs to no operation
        steps = self.compilation.livenessProgramSteps
        operation = next(each for each in analysis.operations if each.vars)
        firsts = [len(steps) if each.firstStepIndex is None else each.firstStepIndex for each in analysis.operations]
        self.assertEqual(firsts, sorted(firsts))
        self.assertIn(steps[operation.firstStepIndex].program, operation.programs())
        self.assertIn(steps[operation.lastStepIndex].program, operation.programs())
        self.assertEqual(set(operation.vars), {each for program in operation.programs() for each in program.vars})


class Integrals(Synthetic):
    def find(self) -> Path:
        return sample("integrals")


class Qr(Synthetic):
    def find(self) -> Path:
        return sample("qr")

    def test_debug_contexts(self) -> None:
        calls = self.compilation.debugContexts(pva.DebugContextFilter(layer="poplibs"))
        everything = self.compilation.debugContexts(pva.DebugContextFilter())
        keys = {each: json.loads(each.json) for each in everything}
        self.assertEqual(calls, [each for each in everything if keys[each]["layer"] == "poplibs"])
        self.assertTrue(calls)
        for context, stated in keys.items():
            self.assertEqual([each.id for each in context.parents],
                             [stated["parentId"]] if "parentId" in stated else [])
            self.assertEqual((context.id, context.name), (stated["id"], stated["name"]))
            self.assertTrue(all(context in parent.children for parent in context.parents))
        call = self.compilation.debugContext(calls[0].id)
        self.assertEqual(call.location._asdict(), keys[call]["location"])
        self.assertEqual(json.loads(call.layer)["layer"], "poplibs")
        self.assertEqual([[each.id for each in found.debugContexts] for found in self.compilation.computeSets],
                         [[id] if id else [] for id in sql(self.folder, "SELECT debug_id FROM compute_sets")])


class FirstReplicaOnly(unittest.TestCase):
    """A profile with details for its first replica alone reads as the one with details for both."""

    def setUp(self) -> None:
        self.whole = changed(synthetic(), "")
        self.cut = changed(synthetic(), """
            DELETE FROM vars_info WHERE tile >= 32;
            DELETE FROM var_bytes_by_eq_class WHERE tile >= 32;
            UPDATE var_bytes_by_eq_class SET bytes = bytes / 2 WHERE tile IS NULL;
            DELETE FROM memory_not_always_live_by_step_and_ipu WHERE ipu >= 2;
            UPDATE memory_not_always_live_by_step_and_ipu SET delta_bytes = delta_bytes / 2 WHERE ipu IS NULL""")
        with closing(sqlite3.connect(self.cut / "profile.pop")) as database, database:
            database.create_function("first_half", 1, lambda blob: blob[:len(blob) // 2])
            for column in sql(self.whole, "SELECT name FROM pragma_table_info('memory_by_category') "
                                          "WHERE name LIKE '%overlapped'"):
                database.execute(f"UPDATE memory_by_category SET {column} = first_half({column})")

    def test_the_command_line(self) -> None:
        for command, *options in ["liveness"], ["liveness", "--tile", "40"], ["memory"]:
            self.assertEqual(cli(command, self.cut, *options), cli(command, self.whole, *options))

    def test_the_module(self) -> None:
        def figures(folder: Path) -> list[object]:
            compilation = pva.openReport(folder).compilation
            return [[(each.offset, each.bytes) for each in compilation.loweredVariables.forTile(40)],
                    [(each.id, each.tileId) for each in compilation.loweredVariables.allBriefVars],
                    [(each.name, each.size) for each in compilation.alwaysLiveVariables],
                    [step.notAlwaysLiveMemory.bytes for step in compilation.livenessProgramSteps],
                    [step.notAlwaysLiveMemoryForIpu(3).bytes for step in compilation.livenessProgramSteps]]

        self.assertTrue(all(figures(self.whole)))
        self.assertEqual(figures(self.cut), figures(self.whole))

    def test_variables_lie_on_the_tiles_of_one_replica(self) -> None:
        sets = pva.openReport(self.whole).compilation.computeSets
        self.assertEqual(max(variable.tileId for each in sets for variable in each.vars) // 16, 1)


def to_cbor(value: object) -> bytes:
    """For numbers, texts, lists and maps that are below 256, or shorter than that."""
    if isinstance(value, int):
        return bytes([0x18, value])
    if isinstance(value, str):
        return bytes([0x78, len(value)]) + value.encode()
    if isinstance(value, dict):
        return bytes([0xB8, len(value)]) + b"".join(to_cbor(key) + to_cbor(item) for key, item in value.items())
    assert isinstance(value, list)
    return bytes([0x98, len(value)]) + b"".join(map(to_cbor, value))


class Others(unittest.TestCase):
    def test_an_outlined_call_gives_what_it_replaces(self) -> None:
        popart = {"layer": "popart", "category": "op"}
        contexts = [
            {"id": 1, **popart, "opid": "ai.onnx.Relu:6", "discard": 1},
            {"id": 2, **popart, "opid": "ai.onnx.Add:7", "discard": 1},
            {"id": 3, **popart, "opid": "ai.graphcore.Call:1", "outputs": ["y"], "replacedDebugContextIds": "[1,2]"},
            {"id": 4, **popart, "opid": "ai.onnx.Exp:6", "outputs": ["z"]},
        ]
        folder = new_folder()
        (folder / "debug.cbor").write_bytes(to_cbor({"contexts": contexts, "stringTable": [""]}))
        operations = {each.name: each for each in pva.OperationAnalysis(pva.openReport(folder)).operations}
        replaced = [json.loads(context.json)["opid"] for context in operations["y"].replacedDebugContext]
        self.assertEqual(replaced, ["ai.onnx.Relu:6", "ai.onnx.Add:7"])
        self.assertEqual(operations["z"].replacedDebugContext, [])

    def test_an_older_target_gives_zeros(self) -> None:
        folder = changed(synthetic(), "ALTER TABLE target_info DROP COLUMN rptCountMax;"
                                      "ALTER TABLE target_info DROP COLUMN supportsSuperTileSendReceive")
        target = pva.openReport(folder).compilation.target
        self.assertEqual(target.rptCountMax, 0)
        self.assertIs(target.supportsSuperTileSendReceive, False)

    def test_the_kinds_of_syncs_and_copies(self) -> None:
        folder = changed(synthetic(), "UPDATE program_type_global_exchange SET sync_type = 'GS2';"
                                      "UPDATE program_type_sync SET sync_type = 'GS4';"
                                      "UPDATE host_exchange_to_host SET is_remote_buffer = 1;"
                                      "UPDATE host_exchange_from_host SET is_remote_buffer = 1")
        programs = pva.openReport(folder).compilation.programs
        self.assertEqual({(each.type.name, each.syncType.name) for each in programs if hasattr(each, "syncType")},
                         {("GlobalExchange", "GS2"), ("Sync", "GS4")})
        self.assertEqual({each.streamCopyType for each in programs if isinstance(each, pva.StreamCopyMidProgram)},
                         {pva.StreamCopyMidProgram.StreamCopyType.RemoteBuffer})

    def test_a_report_without_variables_or_debug_information(self) -> None:
        compilation = pva.openReport(changed(synthetic(), "DELETE FROM vars_info")).compilation
        self.assertEqual(compilation.loweredVariables.allBriefVars, [])
        self.assertEqual(compilation.loweredVariables.forTile(0), [])
        self.assertEqual([each for program in compilation.programs for each in program.debugContexts], [])
        with self.assertRaisesRegex(pva.NotRecordedError, "autoReport.outputDebugInfo"):
            compilation.debugContext(1)

    def test_an_xla_dump(self) -> None:
        folder = shared("samples/xla/mlp-passes")
        report = pva.openReport(folder)
        expected = json.loads((folder / "expected.json").read_text())
        memory = report.compilation.tiles[0].memory
        self.assertEqual(memory.category.named("temporary").total, expected["temp_size_in_bytes"])
        self.assertEqual(sum(each.flops or 0 for each in pva.OperationAnalysis(report).operations), expected["flops"])
        self.assertEqual([step.notAlwaysLiveMemory.bytes for step in report.compilation.livenessProgramSteps],
                         cli("liveness", folder)["not_always_live"])
