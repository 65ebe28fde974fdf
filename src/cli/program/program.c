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
static void add_detail(TsRun *run, const PvaQuery *query, PvaTableFunc func, const char *key, const char *title) {
  g_autoptr(PvaTable) table = func(run->report, query, NULL, NULL);
  if (table && table->n_rows > 0)
    ts_run_table(run, key, title, table);
  else
    ts_run_json(run, key, json_object_new_array());
}

static gboolean describe_one(TsRun *run, const char *text, GError **error) {
  const PvaPrograms *programs = pva_report_programs(run->report, error);
  g_autoptr(PvaIdSet) ids = programs ? pva_id_set_parse(text, programs->n_programs, _("program"), error) : NULL;
  if (!ids)
    return FALSE;
  if (run->other || pva_id_set_count(ids) != 1)
    return pva_fail(error, PVA_ERROR_USAGE, _("--id takes one program of one report."));
  const PvaQuery *query = PVA_QUERY(.tiles = run->query.tiles, .ids = ids);
  g_autoptr(PvaFacts) facts = pva_program_facts(run->report, query, NULL, error);
  if (!facts)
    return FALSE;
  ts_run_facts(run, facts);
  ts_run_number(run, "id", pva_id_set_nth(ids, 0));
  add_detail(run, query, pva_program_vertices, "vertices", _("Vertices"));
  add_detail(run, query, pva_program_transfers, "transfers", _("Exchanged variables"));
  return TRUE;
}

static gboolean run_program(TsRun *run, GError **error) {
  static const char *const keys[] = {"code_bytes", "estimated_cycles", "cycles", "executions", "flops", "depth", NULL};
  g_autofree char *id = g_steal_pointer(&id_text);
  if (id)
    return describe_one(run, id, error);
  g_autoptr(PvaQuestion) question = pva_question_new(run->report, &run->query, run->other, NULL);
  question->queries[0].flags = run->format == TS_FORMAT_PLAIN ? PVA_TREE_LABELLED | PVA_TREE_NUMBERED : 0;
  g_autoptr(PvaMatchedTable) tree = pva_program_tree(question, NULL, error);
  if (tree)
    ts_run_matched_table(run, "programs", _("Program tree"), tree, keys);
  return tree != NULL;
}

const TsCommand ts_program_command = {"program", N_("The program tree"),
                                      TS_TAKES_TILES | TS_PRINTS_TABLES | TS_TAKES_OTHER, options, run_program};
