/* serialized_graph.capnp. The samples' figures are from a separate reader, and from the profiles beside them. */
#include <json-c/json.h>

#include "graphs.h"
#include "messages.h"
#include "pva/analysis/graph/off-tile.h"
#include "pva/analysis/memory/item-details.h"
#include "pva/model/figures.h"

#define SERIALIZED ((PvaGraphChoice){PVA_GRAPH_SERIALIZED})

static const char *write_message(const char *folder, const void *data, gsize length) {
  return test_write(folder, PVA_SERIALIZED_FILE, data, (gssize)length);
}

static void test_small(void) {
  for (MessageRoot root = MESSAGE_PLAIN; root <= MESSAGE_DOUBLE_FAR; root++) {
    g_autoptr(GBytes) message = message_new(root);
    const char *path = write_message(test_folder(), g_bytes_get_data(message, NULL), g_bytes_get_size(message));
    json_object *graph = test_cli_json("graph", path, NULL);
    g_assert_cmpint(test_json_number(graph, "/fields/0/edges_off_tile"), ==, 1);
    g_assert_cmpint(test_json_number(graph, "/fields/0/bytes_off_tile"), ==, 4);
    g_assert_cmpint(test_json_number(graph, "/fields/1/bytes_off_tile"), ==, 16);
    const PvaDrawing *drawing = graph_draw(graph_open(path, NULL, SERIALIZED), PVA_EXPAND_ALL, PVA_USUAL_DRAWING);
    const char *cycle[] = {"in", "scale", "out", "Copy", "in"};
    g_assert_cmpuint(drawing->edges->len, ==, 4);
    for (guint i = 0; i < 4; i++)
      g_assert_true(pva_drawing_edge(drawing, graph_edge(drawing, cycle[i], cycle[i + 1]))->is_directed);
    graph_assert_sound(drawing);
  }
}

static void test_integrals(void) {
  const char *path = test_sample("ipu/integrals-graph");
  if (!path)
    return;
  const PvaDiagram *diagram = graph_open(path, NULL, SERIALIZED);
  guint32 set = graph_item(diagram, "loopBody");
  gint64 sent = pva_report_sum_figure(diagram->reports[0], PVA_FIGURE_BYTES_SENT, 14, NULL);
  g_assert_cmpint(sent, ==, (gint64)1471 * 6 * 4);
  g_assert_cmpint(diagram->sums[set].costs[0][PVA_METRIC_OFF_TILE], ==, sent);
  g_assert_true(pva_link_equal(pva_diagram_link(diagram, 0, set), PVA_LINK(PROGRAM, 13)));
  g_autoptr(PvaFacts) facts = pva_item_facts(diagram, graph_item(diagram, "out"));
  g_assert_cmpint(test_find_fact(facts, "Tiles")->value.number, ==, 276);
  const char *insights = test_cli("insights", path, NULL).out;
  assert_contains(insights, "The mapping of out causes an exchange after loopBody");
  g_assert_null(strstr(test_cli("insights", test_sample("ipu/pi-graph"), NULL).out, "The mapping of"));
}

static void test_mapping(void) {
  const char *path = test_sample("ipu/integrals-graph");
  if (!path)
    return;
  const char *alone = test_copy(test_path(path, PVA_SERIALIZED_FILE), test_folder(), PVA_SERIALIZED_FILE);
  g_autofree char *title = NULL;
  g_autofree char *other_title = NULL;
  g_autofree gint64 *mapped = pva_subject_spread(test_open(alone), PVA_LINK(TENSOR, 0), &title, NULL);
  g_autofree gint64 *compiled = pva_subject_spread(test_open(path), PVA_LINK(TENSOR, 0), &other_title, NULL);
  g_assert_cmpmem(mapped, 1472 * sizeof *mapped, compiled, 1472 * sizeof *compiled);
  g_assert_cmpstr(title, ==, other_title);
}

static void test_alone(void) {
  const char *path = test_sample("ipu/graph-alone");
  if (!path)
    return;
  json_object *summary = test_cli_json("summary", path, NULL);
  g_assert_cmpint(test_json_number(summary, "/vertices"), ==, (gint64)3 * 1472);
  g_assert_cmpint(test_json_number(summary, "/edges"), ==, 1472 + 1472 + 4416);
  g_assert_cmpint(test_json_number(summary, "/tiles"), ==, 1472);
  g_assert_cmpuint(json_object_array_length(json_object_object_get(test_cli_json("graph", path, NULL), "nodes")), ==,
                   6 + 3 + 1);
}

static void test_other_program(void) {
  if (!test_sample("ipu/pi"))
    return;
  const char *folder = test_folder();
  test_copy(test_path(test_sample("ipu/pi-earlier"), "profile.pop"), folder, "profile.pop");
  test_copy(test_path(test_sample("ipu/integrals-graph"), PVA_SERIALIZED_FILE), folder, PVA_SERIALIZED_FILE);
  TestRun run = test_cli("insights", folder, NULL);
  g_assert_null(strstr(run.out, "The mapping of"));
  assert_contains(run.err, "another program");
}

static void test_damage(void) {
  g_autoptr(GBytes) message = message_new(MESSAGE_PLAIN);
  gsize size = g_bytes_get_size(message);
  const char *folder = test_folder();
  assert_contains(test_cli("graph", write_message(folder, "", 0), NULL).err, "it is empty");
  assert_contains(test_cli("graph", write_message(folder, "{\"graph\": {}}", 13), NULL).err, "binary");
  assert_contains(test_cli("graph", write_message(folder, g_bytes_get_data(message, NULL), size - 8), NULL).err,
                  "shorter");
  guint n_outside = 0;
  for (gsize i = 0; i < size; i++) {
    g_autofree guint8 *data = g_memdup2(g_bytes_get_data(message, NULL), size);
    g_autoptr(GError) error = NULL;
    data[i] ^= 0x74;
    g_autoptr(PvaReport) report = pva_report_open(write_message(folder, data, size), NULL, &error);
    if (report)
      g_assert_nonnull(pva_report_off_tile(report, NULL));
    else
      g_assert_error(error, PVA_ERROR, PVA_ERROR_DAMAGED);
    n_outside += error && strstr(error->message, "outside its segment");
  }
  g_assert_cmpuint(n_outside, >, 0);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/graph/serialized/edges-have-directions-and-bytes-off-their-tile", test_small);
  g_test_add_func("/graph/serialized/the-bytes-off-tile-are-what-the-profile-exchanges", test_integrals);
  g_test_add_func("/graph/serialized/a-mapping-is-where-the-profile-has-the-tensor", test_mapping);
  g_test_add_func("/graph/serialized/opens-without-a-profile", test_alone);
  g_test_add_func("/graph/serialized/another-programs-graph-gives-no-verdict", test_other_program);
  g_test_add_func("/graph/serialized/damage-is-named", test_damage);
  return g_test_run();
}
