#include "pva/analysis/sweep/table.h"

#include "pva/io/folder.h"

enum {
  NAME,
  FITS,
  BYTES,
  SHARE,
  CAPACITY,
  TILES_OVER,
  FULLEST,
  CYCLES,
  NANOSECONDS,
  DEVICES,
  MODULE,
  KIND,
  MODIFIED,
  PATH,
  N_COLUMNS
};

static const PvaColumn columns[N_COLUMNS] = {
    {"name", N_("Report"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
    {"fits", N_("Fits"), PVA_UNIT_TEXT},
    {"bytes_with_gaps", N_("Fullest tile or device"), PVA_UNIT_BYTES},
    {"share", N_("Of capacity"), PVA_UNIT_RATIO},
    {"bytes_per_tile", N_("Capacity"), PVA_UNIT_BYTES, PVA_COLUMN_OPTIONAL},
    {"tiles_over", N_("Over capacity"), PVA_UNIT_COUNT, PVA_COLUMN_OPTIONAL},
    {"fullest_module", N_("Fullest module"), PVA_UNIT_TEXT},
    {"run_cycles", N_("Cycles of a run"), PVA_UNIT_CYCLES},
    {"run_nanoseconds", N_("Time of a run"), PVA_UNIT_NANOSECONDS},
    {"ipus", N_("Devices"), PVA_UNIT_COUNT},
    {"module", N_("Module"), PVA_UNIT_TEXT},
    {"kind", N_("Kind"), PVA_UNIT_TEXT},
    {"modified", N_("Modified"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
    {"path", N_("Path"), PVA_UNIT_TEXT, PVA_COLUMN_OPTIONAL},
};

const char *pva_sweep_option(const PvaSweepRow *row, const char *name) {
  for (guint i = 0; row && i < row->options->len; i++)
    if (g_str_equal(g_array_index(row->options, PvaSweepOption, i).name, name))
      return g_array_index(row->options, PvaSweepOption, i).value;
  return NULL;
}

/* The reports of one kind that have one option. */
typedef struct {
  const char *value;
  guint n_reports;
  guint last_row;
} Use;

/* Texts are told apart by their addresses. Reports that record no options say nothing of any. */
static void find_differing_of_kind(const PvaSweep *sweep, guint n_read, const char *kind, GHashTable *differing) {
  g_autoptr(GHashTable) uses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  guint n_reports = 0;
  for (guint n = 0; n < n_read; n++) {
    const PvaSweepRow *row = pva_sweep_row(sweep, n);
    n_reports += row->kind == kind && row->options->len > 0;
    for (guint i = 0; row->kind == kind && i < row->options->len; i++) {
      const PvaSweepOption *option = &g_array_index(row->options, PvaSweepOption, i);
      Use *use = g_hash_table_lookup(uses, option->name);
      if (!use)
        g_hash_table_insert(uses, (gpointer)option->name, g_memdup2(&(Use){option->value, 1, n}, sizeof(Use)));
      if (!use || use->last_row == n)
        continue;
      *use = (Use){use->value, use->n_reports + 1, n};
      if (use->value != option->value)
        g_hash_table_add(differing, (gpointer)option->name);
    }
  }
  GHashTableIter iter;
  gpointer name;
  gpointer use;
  for (g_hash_table_iter_init(&iter, uses); g_hash_table_iter_next(&iter, &name, &use);)
    if (((Use *)use)->n_reports < n_reports)
      g_hash_table_add(differing, name);
}

/* Sorted. Options are compared within each kind of report, since no other kind has them. */
static GList *find_differing(const PvaSweep *sweep, guint n_read) {
  g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) differing = g_hash_table_new(NULL, NULL);
  for (guint n = 0; n < n_read; n++)
    if (g_hash_table_add(kinds, (gpointer)pva_sweep_row(sweep, n)->kind))
      find_differing_of_kind(sweep, n_read, pva_sweep_row(sweep, n)->kind, differing);
  return g_list_sort(g_hash_table_get_keys(differing), (GCompareFunc)pva_text_compare);
}

/* Numbers sort and plot as numbers, where a column can show every digit of them. */
static PvaUnit unit_of(const char *const *values, guint n_values) {
  g_autoptr(GRegex) number = g_regex_new("^-?(0|[1-9]\\d{0,11})(\\.\\d\\d?0*)?$", G_REGEX_DOLLAR_ENDONLY, 0, NULL);
  PvaUnit unit = PVA_UNIT_ID;
  for (guint n = 0; n < n_values; n++) {
    if (values[n] && !g_regex_match(number, values[n], 0, NULL))
      return PVA_UNIT_TEXT;
    unit = values[n] && strchr(values[n], '.') ? PVA_UNIT_DECIMAL : unit;
  }
  return unit;
}

static void add_option_column(PvaTable *table, const PvaSweep *sweep, guint n_read, const char *name) {
  g_autofree const char **values = g_new(const char *, n_read);
  for (guint n = 0; n < n_read; n++)
    values[n] = pva_sweep_option(pva_sweep_row(sweep, n), name);
  g_autofree char *key = g_strconcat(PVA_SWEEP_OPTION_PREFIX, name, NULL);
  PvaUnit unit = unit_of(values, n_read);
  guint column = pva_table_add_column(table, (PvaColumn){key, name, unit});
  for (guint n = 0; n < n_read; n++) {
    if (!values[n])
      continue;
    double hundredths = unit == PVA_UNIT_TEXT ? 0 : g_ascii_strtod(values[n], NULL) * 100;
    gint64 rounded = (gint64)(hundredths + (hundredths < 0 ? -0.5 : 0.5));
    gint64 number = unit == PVA_UNIT_DECIMAL ? rounded * (PVA_RATIO_ONE / 100) : rounded / 100;
    pva_table_set(table, n, column, (PvaCell){values[n], number});
  }
}

/* A file goes by its name alone, since the row says where it is. */
static void add_error_column(PvaTable *table, const PvaSweep *sweep, guint n_read) {
  guint column = pva_table_add_column(table, (PvaColumn){"error", _("Error"), PVA_UNIT_TEXT, PVA_COLUMN_OPTIONAL});
  for (guint n = 0; n < n_read; n++) {
    if (!pva_sweep_row(sweep, n)->error)
      continue;
    g_autoptr(GString) error = g_string_new(pva_sweep_row(sweep, n)->error);
    g_autofree char *folder = g_strconcat(pva_table_text(table, n, PATH), "/", NULL);
    g_string_replace(error, folder, "", 0);
    pva_table_set(table, n, column, PVA_TEXT(error->str));
    table->columns[column].flags = 0;
  }
}

static void add_row(PvaTable *table, const PvaFound *found, const PvaSweepRow *row) {
  static const char *const fits[] = {[PVA_FIT_YES] = N_("Yes"), [PVA_FIT_NO] = N_("No")};
  static const PvaInk inks[] = {PVA_INK_SERIES, [PVA_FIT_YES] = PVA_INK_BETTER, [PVA_FIT_NO] = PVA_INK_WORSE};
  guint n = table->n_rows;
  g_autofree char *path = g_filename_display_name(found->path);
  g_autofree char *modified = pva_format_modified(found->modified);
  PvaRow *added = PVA_TABLE_ADD(table, PVA_LINK(REPORT, n), 0, PVA_TEXT(found->name), PVA_TEXT(row ? NULL : "…"));
  added->ink = !row ? PVA_INK_GAPS : row->error ? PVA_INK_WARNING : inks[row->fit];
  pva_table_set(table, n, MODIFIED, PVA_TEXT(modified));
  pva_table_set(table, n, PATH, PVA_TEXT(path));
  if (!row)
    return;
  const PvaCell cells[] = {
      [FITS] = PVA_TEXT(row->fit == PVA_FIT_UNKNOWN ? NULL : _(fits[row->fit])),
      [BYTES] = PVA_NUMBER(row->bytes),
      [SHARE] = PVA_NUMBER(pva_ratio(row->bytes, row->capacity)),
      [CAPACITY] = PVA_NUMBER(row->capacity),
      [TILES_OVER] = PVA_NUMBER(row->n_tiles_over),
      [FULLEST] = PVA_TEXT(row->fullest_name),
      [CYCLES] = PVA_NUMBER(row->run_cycles),
      [NANOSECONDS] = PVA_NUMBER(row->run_nanoseconds),
      [DEVICES] = PVA_NUMBER(row->n_devices),
      [MODULE] = PVA_TEXT(row->module),
      [KIND] = PVA_TEXT(row->kind),
  };
  for (guint column = FITS; column < G_N_ELEMENTS(cells); column++)
    pva_table_set(table, n, column, cells[column]);
}

/* 0, 1, or 2 for more. */
static guint count_values(const PvaTable *table, guint column) {
  gint64 first = PVA_MISSING;
  for (guint row = 0; row < table->n_rows; row++) {
    gint64 value = pva_table_number(table, row, column);
    if (first != PVA_MISSING && value != PVA_MISSING && value != first)
      return 2;
    first = value == PVA_MISSING ? first : value;
  }
  return first != PVA_MISSING;
}

static void suit_columns(PvaTable *table, const PvaSweep *sweep, guint n_read) {
  for (guint column = FITS; column < N_COLUMNS; column++)
    if (count_values(table, column) < (column >= DEVICES && column <= KIND ? 2 : 1))
      table->columns[column].flags |= PVA_COLUMN_OPTIONAL;
  gboolean has_ipus = FALSE;
  gboolean has_others = FALSE;
  for (guint n = 0; n < n_read; n++)
    if (pva_sweep_row(sweep, n)->kind)
      *(pva_sweep_row(sweep, n)->is_of_ipus ? &has_ipus : &has_others) = TRUE;
  if (has_ipus == has_others)
    return;
  table->columns[BYTES].title = has_ipus ? _("Fullest tile") : _("Fullest device");
  table->columns[DEVICES].title = has_ipus ? _("IPUs") : _("Devices");
}

PvaTable *pva_sweep_table(const PvaSweep *sweep, gboolean ends_in_errors) {
  guint n_read = pva_sweep_count_read(sweep);
  PvaTable *table = pva_table_new(columns, N_COLUMNS);
  for (guint n = 0; n < pva_sweep_count(sweep); n++)
    add_row(table, pva_sweep_found(sweep, n), n < n_read ? pva_sweep_row(sweep, n) : NULL);
  suit_columns(table, sweep, n_read);
  if (!ends_in_errors)
    add_error_column(table, sweep, n_read);
  g_autoptr(GList) names = find_differing(sweep, n_read);
  for (const GList *name = names; name; name = name->next)
    add_option_column(table, sweep, n_read, name->data);
  if (ends_in_errors)
    add_error_column(table, sweep, n_read);
  return table;
}

char *pva_sweep_describe(const PvaSweep *sweep) {
  guint n_read = pva_sweep_count_read(sweep);
  guint n_all = pva_sweep_count(sweep);
  guint n_fits[PVA_FIT_NO + 1] = {0};
  guint n_errors = 0;
  guint n_synthetic = 0;
  for (guint n = 0; n < n_read; n++) {
    n_fits[pva_sweep_row(sweep, n)->fit]++;
    n_errors += pva_sweep_row(sweep, n)->error != NULL;
    n_synthetic += pva_sweep_row(sweep, n)->is_synthetic;
  }
  GString *text = g_string_new("");
  if (n_read < n_all)
    g_string_append_printf(text, _("%u of %u reports read"), n_read, n_all);
  else
    g_string_append_printf(text, ngettext("%u report", "%u reports", n_all), n_all);
  guint n = n_fits[PVA_FIT_YES];
  if (n)
    g_string_append_printf(g_string_append(text, " · "), ngettext("%u fits", "%u fit", n), n);
  if ((n = n_fits[PVA_FIT_NO]))
    g_string_append_printf(g_string_append(text, " · "), ngettext("%u does not fit", "%u do not fit", n), n);
  if ((n = n_errors))
    g_string_append_printf(g_string_append(text, " · "), ngettext("%u has an error", "%u have errors", n), n);
  if ((n = n_synthetic))
    g_string_append_printf(g_string_append(text, " · "), ngettext("%u is synthetic", "%u are synthetic", n), n);
  return g_string_free(text, FALSE);
}
