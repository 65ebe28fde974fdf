#include "cli/command.h"
#include "pva/analysis/graph/listing.h"
#include "pva/analysis/graph/off-tile.h"
#include "pva/analysis/graph/sources.h"

static char *source_name;

static const GOptionEntry options[] = {
    {"source", 0, 0, G_OPTION_ARG_STRING, &source_name, N_("Which of the report’s graphs"),
     "framework|programs|serialized"},
    {NULL},
};

static json_object *describe_edges(const PvaGraph *graph) {
  json_object *edges = json_object_new_array();
  for (guint32 id = 0; id < graph->edges->len; id++) {
    const PvaEdge *edge = pva_graph_edge(graph, id);
    json_object *object = json_object_new_object();
    json_object_object_add(object, "from", pva_json_number(edge->from));
    json_object_object_add(object, "to", pva_json_number(edge->to));
    json_object_object_add(object, "directed", json_object_new_boolean(!edge->is_undirected));
    json_object_array_add(edges, object);
  }
  return edges;
}

static gboolean add_fields(TsCli *cli, GError **error) {
  const PvaOffTile *off_tile = pva_report_off_tile(cli->report, error);
  g_autoptr(PvaTable) table = off_tile ? pva_off_tile_table(off_tile) : NULL;
  if (table)
    ts_cli_table(cli, "fields", _("The vertices’ edges, and those that leave their tile"), table);
  return table != NULL;
}

static gboolean run_graph(TsCli *cli, GError **error) {
  g_autofree char *name = g_steal_pointer(&source_name);
  PvaGraphSource source;
  const PvaGraph *graph =
      pva_graph_choose_source(cli->report, name, &source, error) ? pva_graph_from(cli->report, source, error) : NULL;
  if (!graph)
    return FALSE;
  g_autoptr(PvaTable) nodes = pva_graph_nodes_table(graph);
  g_autofree char *title = g_strdup_printf(_("Nodes (%s)"), pva_graph_source_title(source));
  ts_cli_json(cli, "source", pva_json_text(pva_graph_source_key(source)));
  ts_cli_table(cli, "nodes", title, nodes);
  if (cli->format == TS_FORMAT_JSON) {
    ts_cli_json(cli, "edges", describe_edges(graph));
  } else {
    g_autoptr(PvaTable) edges = pva_graph_edges_table(graph);
    ts_cli_table(cli, NULL, _("Edges"), edges);
  }
  return source != PVA_GRAPH_SERIALIZED || add_fields(cli, error);
}

const TsCommand ts_graph_command = {"graph", N_("The operations and the tensors between them"), TS_PRINTS_TABLES,
                                    options, run_graph};
