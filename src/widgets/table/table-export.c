#include "widgets/table/table-export.h"

#include "pva/base/language.h"
#include "pva/base/loader.h"
#include "pva/base/table-text.h"
#include "pva/io/output.h"
#include "widgets/messages.h"

#define ROWS_PER_WRITE 4096

typedef struct {
  PvaTable *table;
  guint n_rows;
  /* To copy: */
  guint32 *rows;
  PvaColumn *columns;
  gint64 **cells;
  guint n_columns;
  GString *text;
  /* To save: */
  PvaTableView view; /* owns its filter */
  TsTableRequest *origin;
  GFile *file;
} Export;

/* An export is finished although its table leaves the screen, so it has a slot of its own. */
typedef struct {
  PvaSlot slot;
  GtkWidget *owner; /* weak */
} Waiter;

static void export_free(gpointer data) {
  Export *export = data;
  pva_table_unref(export->table);
  g_free(export->rows);
  g_free(export->columns);
  g_free(export->cells);
  if (export->text)
    g_string_free(export->text, TRUE);
  g_free((char *)export->view.filter);
  g_clear_pointer(&export->origin, ts_table_request_free);
  g_clear_object(&export->file);
  g_free(export);
}

static void start(GtkWidget *owner, const PvaJob *job, Export *export) {
  Waiter *waiter = g_new0(Waiter, 1);
  g_set_weak_pointer(&waiter->owner, owner);
  pva_ask(&waiter->slot, job, export, waiter);
}

/* The widget that shows the outcome: the owner, or else any window. NULL when none is left. */
static GtkWidget *finish(Waiter *waiter) {
  GtkWidget *owner = waiter->owner;
  GApplication *application = g_application_get_default();
  g_clear_weak_pointer(&waiter->owner);
  g_free(waiter);
  if (owner && gtk_widget_get_root(owner))
    return owner;
  return application ? GTK_WIDGET(gtk_application_get_active_window(GTK_APPLICATION(application))) : NULL;
}

static Export *gather(const TsTableSource *source, guint first, guint n_rows) {
  const PvaTable *table = source->order->table;
  Export *export = g_new(Export, 1);
  *export = (Export){pva_table_ref(table), n_rows, g_memdup2(source->order->rows + first, n_rows * sizeof(guint32)),
                     g_new(PvaColumn, table->n_columns), g_new(gint64 *, table->n_columns)};
  for (guint c = 0; c < table->n_columns; c++)
    if (ts_column_geometry(source->geometries, c)->is_shown) {
      export->columns[export->n_columns] = table->columns[c];
      export->cells[export->n_columns++] = table->cells[c];
    }
  return export;
}

static void write_text(Export *export, gboolean is_whole) {
  PvaTable narrowed = *export->table;
  narrowed.n_columns = export->n_columns;
  narrowed.columns = export->columns;
  narrowed.cells = export->cells;
  narrowed.is_tree &= is_whole;
  export->text = g_string_new("");
  pva_table_write_delimited(&(PvaTableOrder){&narrowed, export->rows, export->n_rows}, '\t', is_whole, export->text);
}

static gpointer make_text(gpointer export, GCancellable *cancellable, GError **error) {
  write_text(export, TRUE);
  return export;
}

static void put_on_clipboard(gpointer waiter, gpointer question, gpointer answer, const GError *error) {
  Export *export = question;
  GtkWidget *owner = finish(waiter);
  if (!owner)
    return;
  g_auto(GValue) value = G_VALUE_INIT;
  g_value_take_string(g_value_init(&value, G_TYPE_STRING), g_string_free(g_steal_pointer(&export->text), FALSE));
  gdk_clipboard_set_value(gtk_widget_get_clipboard(owner), &value);
  g_autofree char *message = g_strdup_printf(ngettext("Copied %s row", "Copied %s rows", export->n_rows),
                                             pva_exact(PVA_UNIT_COUNT, export->n_rows).text);
  ts_toast(owner, message);
}

void ts_table_copy(GtkWidget *owner, const TsTableSource *source) {
  static const PvaJob job = {make_text, put_on_clipboard, export_free, NULL};
  start(owner, &job, gather(source, 0, source->order->n_rows));
}

void ts_table_copy_row(GtkWidget *owner, const TsTableSource *source, guint position) {
  Export *export = gather(source, position, 1);
  write_text(export, FALSE);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(owner), export->text->str);
  export_free(export);
}

/* The table in the language of the source; the one on screen if it cannot be made again. */
static PvaTable *untranslated(const Export *export, GCancellable *cancellable) {
  const TsTableRequest *origin = export->origin;
  if (!origin)
    return pva_table_ref(export->table);
  g_auto(PvaNeutral) neutral = pva_language_neutral_scope();
  g_autoptr(PvaTable) table = origin->asker(origin->question, origin->func, cancellable, NULL);
  return pva_table_ref(table && table->n_rows == export->table->n_rows ? table : export->table);
}

static gboolean write_rows(GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error) {
  Export *export = data;
  g_autoptr(PvaTableOrder) order = pva_table_order_new(export->table, &export->view);
  g_autoptr(GString) text = g_string_new("");
  g_autoptr(PvaTable) table = untranslated(export, cancellable);
  export->n_rows = order->n_rows;
  for (guint first = 0; first == 0 || first < order->n_rows; first += ROWS_PER_WRITE) {
    PvaTableOrder some = {table, order->rows + first, MIN(order->n_rows - first, ROWS_PER_WRITE)};
    pva_table_write_delimited(&some, ',', first == 0, g_string_truncate(text, 0));
    if (!g_output_stream_write_all(stream, text->str, text->len, NULL, cancellable, error))
      return FALSE;
  }
  return TRUE;
}

static gpointer write_file(gpointer export, GCancellable *cancellable, GError **error) {
  return pva_write_file(((Export *)export)->file, write_rows, export, cancellable, error) ? export : NULL;
}

static void report_saved(gpointer waiter, gpointer question, gpointer answer, const GError *error) {
  const Export *export = question;
  GtkWidget *owner = finish(waiter);
  g_autofree char *base = g_file_get_basename(export->file);
  g_autofree char *name = g_filename_display_name(base);
  g_autofree char *message = g_strdup_printf(ngettext("Saved %s row in “%s”", "Saved %s rows in “%s”", export->n_rows),
                                             pva_exact(PVA_UNIT_COUNT, export->n_rows).text, name);
  if (owner && error)
    ts_alert(owner, _("The Table Was Not Saved"), error->message);
  else if (owner)
    ts_toast(owner, message);
}

void ts_table_save(GtkWidget *owner, const PvaTable *table, const PvaTableView *view, const TsTableRequest *origin,
                   GFile *file) {
  static const PvaJob job = {write_file, report_saved, export_free, NULL};
  Export *export = g_new(Export, 1);
  *export = (Export){pva_table_ref(table), .view = *view, .file = g_object_ref(file)};
  export->view.filter = g_strdup(view->filter);
  export->view.folded = NULL;
  export->origin = origin->question && pva_language_is_translated() ? ts_table_request_copy(origin) : NULL;
  start(owner, &job, export);
}
