#include "pva/analysis/insights/change-list.h"

#include "pva/model/executable.h"

/* A kind for each PvaHostRole follows these. */
enum { KIND_TARGET, KIND_COMPILATION, KIND_EXECUTION, KIND_TENSOR };

typedef struct {
  guint kind;
  const char *name;
  GHashTable *values[2]; /* an execution option has one for each run */
} Setting;

static void free_setting(gpointer data) {
  Setting *setting = data;
  g_hash_table_unref(setting->values[0]);
  g_hash_table_unref(setting->values[1]);
  g_free(setting);
}

static int by_kind_and_name(gconstpointer first, gconstpointer second, gpointer data) {
  const Setting *a = first;
  const Setting *b = second;
  return a->kind != b->kind ? PVA_COMPARE(a->kind, b->kind) : strcmp(a->name, b->name);
}

static void add(GTree *settings, guint side, guint kind, const char *name, const char *value) {
  if (!name || !value)
    return;
  Setting *setting = g_tree_lookup(settings, &(Setting){kind, name});
  if (!setting) {
    setting = g_new(Setting, 1);
    *setting = (Setting){kind, name};
    for (guint i = 0; i < 2; i++)
      setting->values[i] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_tree_insert(settings, setting, setting);
  }
  g_hash_table_add(setting->values[side], g_strdup(value));
}

static void add_number(GTree *settings, guint side, const char *name, gint64 value) {
  if (value != PVA_MISSING)
    add(settings, side, KIND_TARGET, name, pva_exact(PVA_UNIT_ID, value).text);
}

/* Options of a kind that only one report records are unknown in the other, not different. */
static void add_report(GTree *settings, guint side, PvaReport *report, PvaReport *other) {
  static const guint kinds[] = {[PVA_OPTION_COMPILATION] = KIND_COMPILATION,
                                [PVA_OPTION_TARGET] = KIND_TARGET,
                                [PVA_OPTION_EXECUTION] = KIND_EXECUTION};
  const PvaOverview *overview = pva_report_overview(report);
  const GArray *others = pva_report_overview(other)->options;
  gboolean has_tiles = pva_report_has(report, PVA_HAS_TILES);
  add(settings, side, KIND_TARGET, "architecture", overview->target.architecture);
  if (g_strcmp0(overview->target.device.name, overview->target.architecture) != 0)
    add(settings, side, KIND_TARGET, "device", overview->target.device.name);
  add(settings, side, KIND_TARGET, "compiler_version", overview->compiler_version);
  add_number(settings, side, overview->target.device.kind == PVA_DEVICE_IPU ? "ipus" : "devices",
             overview->target.n_devices);
  add_number(settings, side, "tiles_per_ipu", has_tiles ? overview->target.tiles_per_device : PVA_MISSING);
  add_number(settings, side, "replicas", overview->target.n_replicas);
  const PvaExecutable *executable = pva_report_executable(other) ? pva_report_executable(report) : NULL;
  for (guint i = 0; executable && i < executable->tensors->len; i++) {
    const PvaHostTensor *tensor = &g_array_index(executable->tensors, PvaHostTensor, i);
    add(settings, side, KIND_TENSOR + tensor->role, tensor->name, tensor->shape);
  }
  gboolean is_in_other[G_N_ELEMENTS(kinds)] = {0};
  for (guint i = 0; i < others->len; i++)
    is_in_other[g_array_index(others, PvaOption, i).kind] = TRUE;
  for (guint i = 0; i < overview->options->len; i++) {
    const PvaOption *option = &g_array_index(overview->options, PvaOption, i);
    /* An executable lists only some of the options that a profile does. */
    gboolean is_unknown = !pva_report_executable(report) && pva_report_executable(other) &&
                          !pva_overview_option(pva_report_overview(other), option->name);
    if ((is_in_other[option->kind] || executable) && !is_unknown)
      add(settings, side, kinds[option->kind], option->name, option->value);
  }
}

static char *join_values(GHashTable *values) {
  guint n;
  g_autofree char **texts = (char **)g_hash_table_get_keys_as_array(values, &n);
  g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(values), (GCompareFunc)strcmp);
  n = 0;
  for (const GList *item = sorted; item; item = item->next)
    texts[n++] = item->data;
  return n ? g_strjoinv(", ", texts) : NULL;
}

static gboolean add_row(gpointer key, gpointer value, gpointer table) {
  static const char *const kinds[] = {"target", "compilation", "execution"};
  const Setting *setting = value;
  g_autofree char *a = join_values(setting->values[0]);
  g_autofree char *b = join_values(setting->values[1]);
  const char *kind =
      setting->kind < KIND_TENSOR ? kinds[setting->kind] : pva_host_role_key(setting->kind - KIND_TENSOR);
  /* Every target has these settings, so one that is absent was not recorded. */
  if (g_strcmp0(a, b) != 0 && (setting->kind != KIND_TARGET || (a && b)))
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(setting->name), PVA_TEXT(kind), PVA_TEXT(a), PVA_TEXT(b));
  return FALSE;
}

PvaTable *pva_changed_options(PvaReport *a, PvaReport *b) {
  static const PvaColumn columns[] = {
      {"name", N_("Option"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"kind", N_("Kind"), PVA_UNIT_TEXT, PVA_COLUMN_OPTIONAL},
      {"a", N_("A"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"b", N_("B"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
  };
  g_autoptr(GTree) settings = g_tree_new_full(by_kind_and_name, NULL, free_setting, NULL);
  add_report(settings, 0, a, b);
  add_report(settings, 1, b, a);
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  g_tree_foreach(settings, add_row, table);
  pva_table_set_note(table, table->n_rows ? _("A report does not say how much of a change an option caused.")
                                          : _("No option differs."));
  return table;
}
