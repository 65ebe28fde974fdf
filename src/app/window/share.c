#include "app/window/share.h"

#include "pages/share.h"
#include "pva/analysis/operations/table.h"
#include "pva/io/output.h"
#include "reports/plan/page.h"
#include "widgets/file-dialogs.h"
#include "widgets/messages.h"

typedef struct {
  TsShare share;
  PvaQuestion *question;
  GFile *file; /* NULL for the clipboard */
} Request;

static void free_request(gpointer data) {
  g_autofree Request *request = data;
  pva_question_free(request->question);
  g_clear_object(&request->file);
}

/* The choice of a layer is saved, and may be of another kind of report. */
static void check_layer(PvaQuestion *question) {
  g_auto(GStrv) layers = question->queries[0].text ? pva_question_layers(question) : NULL;
  if (layers && !g_strv_contains((const char *const *)layers, question->queries[0].text))
    g_clear_pointer(&question->queries[0].text, g_free);
}

static gpointer render(gpointer data, GCancellable *cancellable, GError **error) {
  const Request *request = data;
  if (request->share.page && request->share.page->tables_read & TS_READS_LAYER)
    check_layer(request->question);
  g_autoptr(GBytes) contents = ts_share_render(&request->share, request->question, cancellable, error);
  return contents && (!request->file || pva_write_bytes(request->file, contents, error)) ? g_steal_pointer(&contents)
                                                                                         : NULL;
}

static void deliver(gpointer window, gpointer data, gpointer answer, const GError *error) {
  const Request *request = data;
  g_autoptr(GBytes) contents = answer;
  ts_window_end_task(window);
  if (error) {
    ts_alert(window, request->file ? _("Nothing Was Saved") : _("Nothing Was Copied"), error->message);
  } else if (request->file) {
    ts_toast(window, request->share.page ? _("Page saved") : _("Report saved"));
  } else {
    g_autofree char *text = g_strndup(g_bytes_get_data(contents, NULL), g_bytes_get_size(contents));
    gdk_clipboard_set_text(gtk_widget_get_clipboard(window), text);
    ts_toast(window, _("Page copied as Markdown"));
  }
}

/* A page that is about tiles is taken for the selected ones, and one with layers for the chosen one. */
static PvaQuestion *make_question(TsSession *session, const TsPage *page) {
  if (page == &ts_plan_page)
    return ts_plan_question(session);
  g_autofree char *key = page && page->tables_read & TS_READS_LAYER ? g_strconcat(page->name, ".layer", NULL) : NULL;
  g_autoptr(GVariant) layer = key ? ts_view_state_get(ts_session_get_state(session), key, G_VARIANT_TYPE_STRING) : NULL;
  return ts_session_ask(
      session, PVA_QUERY(.tiles = page && page->shows[0] == PVA_LINK_TILE ? ts_session_get_tiles(session) : NULL,
                         .text = layer ? (char *)g_variant_get_string(layer, NULL) : NULL,
                         .ipu_order = ts_session_get_ipu_order(session)));
}

static void start(TsWindow *window, TsShare share, GFile *file) {
  static const PvaJob job = {render, deliver, free_request, (GDestroyNotify)g_bytes_unref};
  TsSession *session = ts_window_get_session(window);
  if (!session)
    return;
  Request request = {share, make_question(session, share.page), file ? g_object_ref(file) : NULL};
  ts_window_run_task(window, file ? _("Saving…") : _("Copying…"), &job, g_memdup2(&request, sizeof request));
}

void ts_window_save_document(TsWindow *window, const TsPage *page, GFile *file) {
  g_autofree char *name = g_file_get_basename(file);
  TsShare share = {.page = page};
  ts_share_format_of(name, &share.format);
  start(window, share, file);
}

static const TsPage *page_of(TsWindow *window) {
  return ts_page_find(ts_session_get_page(ts_window_get_session(window)));
}

static void copy_page(GSimpleAction *action, GVariant *unused, gpointer window) {
  start(window, (TsShare){TS_SHARE_MARKDOWN, page_of(window)}, NULL);
}

static void save_to(GtkWidget *window, GFile *file, gpointer page) {
  ts_window_save_document(TS_WINDOW(window), page, file);
}

static void save(GSimpleAction *action, GVariant *unused, gpointer window) {
  const TsPage *page = g_str_equal(g_action_get_name(G_ACTION(action)), "save-page") ? page_of(window) : NULL;
  const char *title = pva_report_overview(ts_session_get_report(ts_window_get_session(window), 0))->title;
  g_autofree char *name = g_strdup_printf("%s%s%s.html", title, page ? "-" : "", page ? page->name : "");
  ts_choose_output(window, _("Save as HTML, or as Markdown (.md)"), name, save_to, (gpointer)page, NULL);
}

static const GActionEntry entries[] = {{"copy-page", copy_page}, {"save-page", save}, {"save-report", save}};

static void on_session_changed(TsWindow *window) {
  for (guint i = 0; i < G_N_ELEMENTS(entries); i++)
    ts_window_enable(window, entries[i].name, ts_window_get_session(window) != NULL);
}

void ts_window_add_share_actions(TsWindow *window) {
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
  g_signal_connect(window, "session-changed", G_CALLBACK(on_session_changed), NULL);
  on_session_changed(window);
}
