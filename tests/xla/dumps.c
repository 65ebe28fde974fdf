#include "dumps.h"

#include "pva/analysis/program/workload.h"

const char small_module[] =
    "HloModule step, is_scheduled=true\n"
    "\n"
    "%sum (a: f32[], b: f32[]) -> f32[] {\n"
    "  %a = f32[] parameter(0)\n"
    "  %b = f32[] parameter(1)\n"
    "  ROOT %s = f32[] add(%a, %b)\n"
    "}\n"
    "\n"
    "ENTRY %main (x: f32[4,8], w: f32[8,2]) -> f32[] {\n"
    "  %x = f32[4,8]{1,0} parameter(0)\n"
    "  %w = f32[8,2]{1,0} parameter(1)\n"
    "  %dot.1 = f32[4,2]{1,0} dot(%x, %w), lhs_contracting_dims={1}, rhs_contracting_dims={0}, "
    "metadata={op_name=\"jit(step)/jvp(layer_0)/dense/dot_general\" source_file=\"/a/model.py\" source_line=12}\n"
    "  %neg = f32[4,2]{1,0} negate(%dot.1), metadata={op_name=\"jit(step)/transpose(jvp(layer_0))/neg\"}\n"
    "  %zero = f32[] constant(0)\n"
    "  ROOT %total = f32[] reduce(%neg, %zero), dimensions={0,1}, to_apply=%sum\n"
    "}\n";

const char small_allocations[] = "BufferAssignment:\n"
                                 "allocation 0: size 128, parameter 0, shape |f32[4,8]| at ShapeIndex {}:\n"
                                 " value: <0 x @0> (size=128,offset=0): f32[4,8]{1,0}\n"
                                 "allocation 1: size 64, parameter 1, shape |f32[8,2]| at ShapeIndex {}:\n"
                                 " value: <1 w @0> (size=64,offset=0): f32[8,2]{1,0}\n"
                                 "allocation 2: size 4, output shape is |f32[]|, maybe-live-out:\n"
                                 " value: <5 total @0> (size=4,offset=0): f32[]\n"
                                 "allocation 3: size 4, constant:\n"
                                 " value: <4 zero @0> (size=4,offset=0): f32[]\n"
                                 "allocation 4: size 48, preallocated-temp:\n"
                                 " value: <2 dot.1 @0> (size=32,offset=16): f32[4,2]{1,0}\n"
                                 " value: <3 neg @0> (size=32,offset=16): f32[4,2]{1,0}\n"
                                 "\n"
                                 "Total bytes used: 248 (248B)\n";

const char small_ranges[] = "HloLiveRange (max 6):\n"
                            "  InstructionSequence:\n"
                            "    0:x\n    1:w\n    2:dot.1\n    3:neg\n    4:zero\n    5:total\n"
                            "  BufferLiveRange:\n"
                            "    x{}:0-6\n    w{}:0-6\n    dot.1{}:2-3\n    neg{}:3-5\n    zero{}:4-5\n"
                            "    total{}:5-6\n";

const char small_trace[] =
    "{\"traceEvents\":[\n"
    "{\"ph\":\"M\",\"pid\":1,\"tid\":1,\"name\":\"thread_name\",\"args\":{\"name\":\"worker\"}},\n"
    "{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"ts\":100,\"dur\":80,\"name\":\"Execute\"},\n"
    "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":110,\"dur\":1,\"name\":\"dot.1\",\"args\":{\"hlo_op\":\"dot.1\",\"hlo_"
    "module\":\"step\","
    "\"device_ordinal\":\"0\",\"run_id\":\"7\"}},\n"
    "{\"ph\":\"X\",\"pid\":1,\"tid\":3,\"ts\":150.5,\"dur\":0.1,\"name\":\"end: dot.1\"},\n"
    "{\"ph\":\"X\",\"pid\":1,\"tid\":3,\"ts\":160,\"dur\":2.25,\"name\":\"neg\",\"args\":{\"hlo_op\":\"neg\",\"hlo_"
    "module\":\"step\","
    "\"device_ordinal\":\"0\",\"run_id\":\"7\"}}]}\n";

static const char *keep(char *text) {
  g_test_queue_free(text);
  return text;
}

const char *dump_printf(const char *format, ...) {
  va_list args;
  va_start(args, format);
  char *text = g_strdup_vprintf(format, args);
  va_end(args);
  return keep(text);
}

const char *dump_replace(const char *text, const char *old, const char *new) {
  GString *result = g_string_new(text);
  g_assert_cmpuint(g_string_replace(result, old, new, 0), >, 0);
  return keep(g_string_free(result, FALSE));
}

const char *dump_read(const char *path, gsize *length) {
  char *contents;
  g_assert_true(g_file_get_contents(path, &contents, length, NULL));
  return keep(contents);
}

const char *dump_file(const char *folder, const char *ending) {
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  for (const char *name; (name = g_dir_read_name(dir));)
    if (g_str_has_suffix(name, ending))
      return test_path(folder, name);
  g_error("%s has no *%s", folder, ending);
}

PvaReport *dump_open_text(const char *text) {
  return test_open(test_write(test_folder(), "paste.txt", text, -1));
}

const char *dump_refusal(const char *path, PvaError code) {
  g_autoptr(GError) error = NULL;
  g_assert_null(pva_report_open(path, NULL, &error));
  g_assert_error(error, PVA_ERROR, (int)code);
  return keep(g_strdup(error->message));
}

const PvaGraph *dump_graph(PvaReport *report) {
  const PvaGraph *graph = pva_report_graph(report, NULL);
  g_assert_nonnull(graph);
  return graph;
}

const PvaNode *dump_node(const PvaGraph *graph, const char *name) {
  for (guint32 id = 0; id < graph->nodes->len; id++)
    if (g_str_equal(pva_graph_text(graph, pva_graph_node(graph, id)->name), name))
      return pva_graph_node(graph, id);
  g_error("there is no node %s", name);
}

gint64 dump_flops(PvaReport *report) {
  return pva_report_workload(report)->flops;
}

static char *describe_node(const PvaGraph *graph, const PvaNode *node) {
  const PvaComputation *home = pva_graph_computation(graph, node->computation);
  GString *line = g_string_new(NULL);
  g_string_printf(line,
                  "%s %s %s %s root=%d scope=%s/%d flops=%" G_GINT64_FORMAT "x%" G_GINT64_FORMAT
                  " bytes=%" G_GINT64_FORMAT "/%" G_GINT64_FORMAT,
                  pva_graph_text(graph, home->name), pva_graph_text(graph, node->name),
                  pva_graph_text(graph, node->type), pva_graph_text(graph, node->shape),
                  home->root == pva_graph_node_id(graph, node), pva_graph_text(graph, node->scope), node->direction,
                  node->flops, node->executions, node->output_bytes, node->bytes_accessed);
  for (guint32 e = node->inputs.first; e < node->inputs.end; e++)
    g_string_append_printf(line, " <%s",
                           pva_graph_text(graph, pva_graph_node(graph, pva_graph_edge(graph, e)->from)->name));
  for (guint32 c = node->calls.first; c < node->calls.end; c++) {
    const PvaCall *call = pva_graph_call(graph, c);
    g_string_append_printf(line, " %d:%s", call->kind,
                           pva_graph_text(graph, pva_graph_computation(graph, call->computation)->name));
  }
  return g_string_free(line, FALSE);
}

static int by_text(gconstpointer a, gconstpointer b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

const char *dump_describe(const PvaGraph *graph) {
  g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (guint32 id = 0; id < graph->nodes->len; id++)
    g_ptr_array_add(lines, describe_node(graph, pva_graph_node(graph, id)));
  g_ptr_array_sort(lines, by_text);
  return keep(g_strjoinv("\n", (GStrv)lines->pdata));
}
