#include "pva/model/memory.h"
#include "cli/command.h"
#include "pva/analysis/memory/item-details.h"
#include "pva/analysis/memory/selected-tiles.h"
#include "pva/analysis/memory/usage.h"
#include "pva/analysis/trace/allocators.h"
#include "pva/model/words.h"

static char *list_name;

static gboolean add_list(TsCli *cli, GError **error) {
  if (!g_strv_contains((const char *[]){"variables", "compute-sets", "vertices", "exchanges", NULL}, list_name))
    return pva_fail(error, PVA_ERROR_USAGE, _("There is no list “%s”. Choose from: %s."), list_name,
                    "variables, compute-sets, vertices, exchanges");
  g_autofree char *key = g_strdelimit(g_strdup(list_name), "-", '_');
  g_autoptr(PvaTable) table =
      ts_page_find_table(&ts_memory_page, list_name)->func(cli->report, &cli->query, NULL, error);
  if (table)
    ts_cli_table(cli, key, _("The largest first"), table);
  return table != NULL;
}

/* Scripts get the tiles by number; people get the fullest first. */
static gboolean add_usage(TsCli *cli, gboolean by_device, GError **error) {
  PvaQuery query = {.tiles = cli->query.tiles, .flags = by_device ? PVA_USAGE_BY_DEVICE : 0};
  g_autoptr(PvaTable) table = pva_usage_table(cli->report, &query, NULL, error);
  if (!table)
    return FALSE;
  if (cli->format == TS_FORMAT_PLAIN && !by_device)
    pva_table_sort(table, pva_table_find_column(table, "bytes_with_gaps"), TRUE);
  ts_cli_table(cli, by_device ? "ipus" : "tiles",
               list_name   ? NULL
               : by_device ? pva_word(cli->report, PVA_WORD_DEVICES)
                           : _("The fullest first"),
               table);
  return TRUE;
}

static void add_spaces(TsCli *cli, const PvaMemory *memory) {
  static const PvaColumn columns[] = {{"name", N_("Space"), PVA_UNIT_TEXT}, {"bytes", N_("Allocated"), PVA_UNIT_BYTES}};
  const PvaTarget *target = pva_report_target(cli->report);
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  json_object *spaces = json_object_new_array();
  for (guint n = 0; n < target->device.spaces->len; n++) {
    const PvaMemorySpace *space = pva_device_space(&target->device, n);
    gint64 bytes =
        n == target->space ? memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][memory->worst_tile] : space->allocated_bytes;
    json_object *entry = json_object_new_object();
    json_object_object_add(entry, "name", pva_json_text(space->name));
    json_object_object_add(entry, "on_host", json_object_new_boolean(space->on_host));
    json_object_object_add(entry, "bytes", pva_json_number(bytes));
    json_object_array_add(spaces, entry);
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(space->name), PVA_NUMBER(bytes));
  }
  ts_cli_json(cli, "spaces", spaces);
  if (table->n_rows > 1 && !list_name)
    ts_cli_table(cli, NULL, _("Memory spaces, which --space chooses from"), table);
}

/* Returns whether a profile has any. */
static gboolean add_allocators(TsCli *cli) {
  gboolean is_wanted = pva_report_overview(cli->report)->runs_need_trace && !list_name;
  g_autoptr(PvaTable) table = is_wanted ? pva_allocators_table(cli->report, &cli->query, NULL, NULL) : NULL;
  gboolean has_any = table && table->n_rows;
  if (has_any && (cli->format != TS_FORMAT_CSV || !pva_report_has(cli->report, PVA_HAS_MEMORY)))
    ts_cli_table(cli, "allocators", _("Allocators"), table);
  else
    ts_cli_json(cli, "allocators", NULL);
  return has_any;
}

static gboolean run_memory(TsCli *cli, GError **error) {
  if (!pva_report_has(cli->report, PVA_HAS_MEMORY) && add_allocators(cli))
    return TRUE;
  const PvaMemory *memory = pva_report_memory(cli->report, error);
  guint32 worst = memory ? pva_worst_tile_of(cli->report, cli->query.tiles, error) : PVA_NONE;
  if (worst == PVA_NONE)
    return FALSE;
  gboolean lists_devices = pva_report_has(cli->report, PVA_HAS_TILES) && (cli->query.devices || !cli->query.tiles);
  g_autoptr(PvaFacts) facts = pva_subject_facts(cli->report, PVA_QUERY(.subject = PVA_LINK(TILE, worst)), NULL, error);
  g_autoptr(PvaTable) details = facts ? pva_usage_details(cli->report, &cli->query, NULL, error) : NULL;
  if (!details)
    return FALSE;
  ts_cli_number(cli, "bytes_per_tile", memory->capacity);
  ts_cli_number(cli, "worst_tile", worst);
  if (!list_name)
    ts_cli_facts(cli, facts);
  if ((list_name && !add_list(cli, error)) || !add_usage(cli, FALSE, error) ||
      (lists_devices && !add_usage(cli, TRUE, error)))
    return FALSE;
  cli->max_rows = 0;
  add_spaces(cli, memory);
  add_allocators(cli);
  ts_cli_table(cli, NULL, list_name ? NULL : _("Details"), details);
  return TRUE;
}

static const GOptionEntry options[] = {{"list", 0, 0, G_OPTION_ARG_STRING, &list_name,
                                        N_("List variables, compute-sets, vertices or exchanges"), N_("WHAT")},
                                       {NULL}};

const TsCommand ts_memory_command = {"memory", N_("Bytes on each tile"), TS_TAKES_TILES | TS_PRINTS_TABLES, options,
                                     run_memory};
