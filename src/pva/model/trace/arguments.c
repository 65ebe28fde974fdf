#include "pva/model/trace/arguments.h"

#include "pva/base/names.h"

typedef struct {
  guint32 first_field;
  guint32 n_fields;
  guint32 first_row; /* where nothing varies, all its events share this one */
} Layout;

void pva_arguments_init(PvaArguments *arguments) {
  *arguments = (PvaArguments){g_array_new(FALSE, FALSE, sizeof(PvaArgument)), g_array_new(FALSE, TRUE, sizeof(Layout)),
                              g_array_new(FALSE, TRUE, sizeof(gint64))};
  g_array_set_size(arguments->layouts, 1);
  g_array_set_size(arguments->rows, 1);
}

void pva_arguments_clear(PvaArguments *arguments) {
  g_array_unref(arguments->fields);
  g_array_unref(arguments->layouts);
  g_array_unref(arguments->rows);
  pva_key_map_clear(&arguments->latest);
}

void pva_arguments_serialize(PvaIndex *index, PvaArguments *arguments) {
  pva_index_array(index, arguments->fields);
  pva_index_array(index, arguments->layouts);
  pva_index_array(index, arguments->rows);
}

static const Layout *layout_at(const PvaArguments *arguments, gint64 id) {
  return &g_array_index(arguments->layouts, Layout, id);
}

static PvaArgument field_at(const PvaArguments *arguments, const Layout *layout, guint n) {
  return g_array_index(arguments->fields, PvaArgument, layout->first_field + n);
}

static gboolean fits_field(PvaArgument field, PvaArgument argument) {
  return field.key == argument.key && field.type == argument.type &&
         (field.column || field.integer == argument.integer);
}

static gboolean fits_layout(const PvaArguments *arguments, const Layout *layout, const PvaArgument *list, guint n) {
  gboolean fits = layout->n_fields == n;
  for (guint i = 0; fits && i < n; i++)
    fits = fits_field(field_at(arguments, layout, i), list[i]);
  return fits;
}

/* What varied in `old`, or differs from it now, gets a column. */
static guint32 add_layout(PvaArguments *arguments, const Layout *old, const PvaArgument *list, guint n) {
  Layout layout = {arguments->fields->len, n, arguments->rows->len};
  for (guint i = 0, n_columns = 0; i < n; i++) {
    PvaArgument before = i < old->n_fields ? field_at(arguments, old, i) : list[i];
    PvaArgument field = list[i];
    field.column = before.column || before.integer != field.integer ? ++n_columns : 0;
    g_array_append_val(arguments->fields, field);
  }
  return g_array_append_val(arguments->layouts, layout)->len - 1;
}

guint32 pva_arguments_add(PvaArguments *arguments, guint32 name, const PvaArgument *list, guint n) {
  if (n == 0)
    return 0;
  guint64 keys = name;
  for (guint i = 0; i < n; i++)
    keys = pva_key_mix(keys, pva_key_pair(list[i].key, list[i].type));
  guint32 *id = pva_key_map_at(&arguments->latest, keys);
  const Layout *layout = layout_at(arguments, *id == PVA_NONE ? 0 : *id);
  if (!fits_layout(arguments, layout, list, n)) {
    *id = add_layout(arguments, layout, list, n);
    layout = layout_at(arguments, *id);
  }
  gint64 row[PVA_MAX_ARGUMENTS + 1];
  guint length = 0;
  row[length++] = *id;
  for (guint i = 0; i < n; i++)
    if (field_at(arguments, layout, i).column)
      row[length++] = list[i].integer;
  if (length == 1 && layout->first_row < arguments->rows->len)
    return layout->first_row;
  return g_array_append_vals(arguments->rows, row, length)->len - length;
}

static PvaArgument read_field(PvaArgument field, const gint64 *row) {
  field.integer = field.column ? row[field.column] : field.integer;
  field.column = 0;
  return field;
}

guint pva_arguments_list(const PvaArguments *arguments, guint32 row, PvaArgument list[PVA_MAX_ARGUMENTS]) {
  const gint64 *cells = &g_array_index(arguments->rows, gint64, row);
  const Layout *layout = layout_at(arguments, cells[0]);
  for (guint i = 0; i < layout->n_fields; i++)
    list[i] = read_field(field_at(arguments, layout, i), cells);
  return layout->n_fields;
}

PvaArgument pva_arguments_find(const PvaArguments *arguments, guint32 row, guint32 key) {
  const gint64 *cells = &g_array_index(arguments->rows, gint64, row);
  const Layout *layout = layout_at(arguments, cells[0]);
  const PvaArgument *fields = (const PvaArgument *)arguments->fields->data;
  for (guint32 i = layout->first_field, end = i + layout->n_fields; i < end; i++)
    if (fields[i].key == key)
      return read_field(fields[i], cells);
  return (PvaArgument){key};
}

char *pva_argument_text(const PvaStrings *strings, PvaArgument argument) {
  char real[G_ASCII_DTOSTR_BUF_SIZE];
  switch (argument.type) {
  case PVA_VALUE_INTEGER:
    return g_strdup_printf("%" G_GINT64_FORMAT, argument.integer);
  case PVA_VALUE_UNSIGNED:
    return g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)argument.integer);
  case PVA_VALUE_REAL:
    return g_strdup(g_ascii_formatd(real, sizeof real, "%.15g", argument.real));
  default:
    return g_strdup(pva_strings_get(strings, argument.integer));
  }
}
