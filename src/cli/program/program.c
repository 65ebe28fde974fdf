#include "cli/program/listing.h"
#include "pva/analysis/program/details.h"
#include "pva/analysis/program/tree.h"
#include "pva/model/programs.h"

static char *id_text;

static const GOptionEntry options[] = {
    {"id", 0, 0, G_OPTION_ARG_STRING, &id_text, N_("Describe one program, by the id that the tree gives it"), "ID"},
    {NULL},
};

/* A program that runs no vertices, or moves no data, has no such table. */
static void add_detail(TsCli *cli, const PvaQuery *query, PvaTableFunc func, const char *key, const char *title) {
  g_autoptr(PvaTable) table = func(cli->report, query, NULL, NULL);
  if (table && table->n_rows > 0)
    ts_cli_table(cli, key, title, table);
  else
    ts_cli_json(cli, key, json_object_new_array());
}

static gboolean describe_one(TsCli *cli, const char *text, GError **error) {
  const PvaPrograms *programs = pva_report_programs(cli->report, error);
  g_autoptr(PvaIdSet) ids = programs ? pva_id_set_parse(text, programs->n_programs, _("program"), error) : NULL;
  if (!ids)
    return FALSE;
  if (cli->other || pva_id_set_count(ids) != 1)
    return pva_fail(error, PVA_ERROR_USAGE, _("--id takes one program of one report."));
  const PvaQuery *query = PVA_QUERY(.tiles = cli->query.tiles, .ids = ids);
  g_autoptr(PvaFacts) facts = pva_program_facts(cli->report, query, NULL, error);
  if (!facts)
    return FALSE;
  ts_cli_facts(cli, facts);
  ts_cli_number(cli, "id", pva_id_set_nth(ids, 0));
  add_detail(cli, query, pva_program_vertices, "vertices", _("Vertices"));
  add_detail(cli, query, pva_program_transfers, "transfers", _("Exchanged variables"));
  return TRUE;
}

static gboolean run_program(TsCli *cli, GError **error) {
  static const char *const keys[] = {"code_bytes", "estimated_cycles", "cycles", "executions", "flops",
                                     "step",       "streams",          "depth",  NULL};
  g_autofree char *id = g_steal_pointer(&id_text);
  if (id)
    return describe_one(cli, id, error);
  g_autoptr(PvaQuestion) question = pva_question_new(cli->report, &cli->query, cli->other, NULL);
  question->queries[0].flags = cli->format == TS_FORMAT_PLAIN ? PVA_TREE_LABELLED | PVA_TREE_NUMBERED : 0;
  g_autoptr(PvaMatchedTable) tree = pva_program_tree(question, NULL, error);
  if (tree)
    ts_cli_matched_table(cli, "programs", _("Program tree"), tree, keys);
  return tree != NULL;
}

const TsCommand ts_program_command = {"program", N_("The program tree"),
                                      TS_TAKES_TILES | TS_PRINTS_TABLES | TS_TAKES_OTHER, options, run_program};
