#include "reports/source/file-pane.h"

#include "pva/io/archive.h"
#include "pva/model/debug/describe.h"
#include "reports/source/options.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"
#include "widgets/file-dialogs.h"
#include "widgets/messages.h"
#include "widgets/simple-widget.h"
#include "widgets/source/code-view.h"
#include "widgets/source/editor.h"
#include "widgets/style.h"

struct _TsFilePane {
  GtkBox parent_instance;
  GtkStack *stack;
  TsCodeView *code, *instruction;
  AdwStatusPage *status;
  GtkWidget *location, *notice, *edit, *choose;
  GtkToggleButton *shows_instruction;
  /* What `code` or `status` shows: */
  guint side;
  char *file; /* as the report names it; may be NULL */
  char *path; /* NULL unless it was found */
  guint line;
  PvaListing *listing;
  gboolean has_instruction;
};

static void choose_view(TsFilePane *self) {
  gboolean shows_instruction =
      self->has_instruction && (gtk_toggle_button_get_active(self->shows_instruction) || !self->file);
  gtk_stack_set_visible_child_name(self->stack, shows_instruction ? "instruction" : self->path ? "code" : "status");
  gtk_widget_set_sensitive(GTK_WIDGET(self->shows_instruction), self->has_instruction && self->file);
}

static void say(TsFilePane *self, const char *title, const char *message) {
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);
  g_object_set(self->status, "title", title, "description", markup, NULL);
  gtk_widget_set_visible(self->choose, self->file != NULL);
}

static char *make_notice(const PvaPlace *place) {
  const char *name = place->question->n_sides == 1 ? "" : place->subject.side ? "B: " : "A: ";
  if (place->source->is_another)
    return g_strconcat(name,
                       _("This file lacks lines or functions that the report names, so it is another file or another "
                         "version. The figures may be beside the wrong lines."),
                       NULL);
  return place->source->is_newer
             ? g_strconcat(name, _("This file is newer than the report. If it was edited, its lines may have moved."),
                           NULL)
             : NULL;
}

static void show_file(TsFilePane *self, const PvaPlace *place) {
  g_free(self->file);
  g_free(self->path);
  self->side = place->subject.side;
  self->file = g_strdup(place->frame.file);
  self->path = place->source ? g_strdup(place->source->path) : NULL;
  g_autofree char *notice = place->source ? make_notice(place) : NULL;
  g_autofree char *name = g_filename_display_name(self->path ? self->path : self->file ? self->file : "");
  g_autoptr(PvaArchive) archive = self->path ? pva_archive_around(self->path, FALSE) : NULL;
  g_object_set(self->notice, "label", notice ? notice : "", "visible", notice != NULL, NULL);
  g_object_set(self->location, "label", name, "tooltip-text", name, NULL);
  gtk_widget_set_sensitive(self->edit, self->path && !archive);
  if (place->source)
    ts_code_view_set_text(self->code, place->source->text, self->path);
  else if (place->failure)
    say(self, _("Cannot Show the File"), place->failure->message);
  else
    say(self, _("No Source Line"),
        place->listing->rows->len == 1 ? pva_explain_no_lines()
        : place->stack->frames->len    ? pva_explain_library_source()
                                       : _("The report does not say which line made this."));
}

void ts_file_pane_show(TsFilePane *self, const PvaPlace *place) {
  gboolean is_another_file = place->source || place->failure || !place->frame.file;
  if (is_another_file)
    show_file(self, place);
  if (is_another_file || place->listing != self->listing) {
    g_autoptr(PvaListing) old = self->listing;
    g_autoptr(PvaTable) margin = pva_place_margin(place);
    self->listing = pva_listing_ref(place->listing);
    ts_code_view_set_margin(self->code, margin);
  }
  self->line = place->frame.line;
  ts_code_view_select(self->code, self->line);
  self->has_instruction = place->instruction != NULL;
  ts_code_view_set_text(self->instruction, place->instruction ? place->instruction : "", "instruction.hlo");
  if (self->has_instruction)
    gtk_widget_set_visible(GTK_WIDGET(self->shows_instruction), TRUE);
  choose_view(self);
}

void ts_file_pane_prepare(TsFilePane *self, PvaPlace *place) {
  place->shown_files[self->side] = g_strdup(self->file);
}

static void open_editor(TsFilePane *self) {
  g_autoptr(GError) error = NULL;
  if (!ts_editor_open(GTK_WIDGET(self), self->path, self->line, &error))
    ts_alert(GTK_WIDGET(self), _("Cannot Open the Editor"), error->message);
}

static void on_folder_chosen(GtkWidget *self, GFile *folder, gpointer unused) {
  if (g_file_peek_path(folder))
    g_signal_emit_by_name(self, "folder-chosen", g_file_peek_path(folder));
  else
    ts_toast(self, _("Choose a folder of this computer."));
}

static void choose_folder(GtkWidget *self) {
  ts_choose_folder(self, _("Choose the Folder of Your Source"), on_folder_chosen, NULL);
}

static void on_line_selected(TsFilePane *self, guint line) {
  g_signal_emit_by_name(self, "line-selected", line);
}

static void add_tools(TsFilePane *self, TsViewState *state, GtkBox *tools) {
  self->location = ts_label_new(NULL, "heading", "xalign", 0.0, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_START,
                                "width-chars", 16, "max-width-chars", 60, NULL);
  self->shows_instruction = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", "HLO", "visible", FALSE, "tooltip-text",
                                         _("Show the instruction’s HLO text"), NULL);
  self->edit = ts_button_new(_("Open in Editor"), NULL, G_CALLBACK(open_editor), self);
  gtk_widget_set_sensitive(self->edit, FALSE);
  gtk_box_prepend(tools, self->location);
  ts_box_append(tools, self->shows_instruction, self->edit,
                ts_button_new(_("Folder…"), _("Choose the Folder of Your Source"), G_CALLBACK(choose_folder), self),
                ts_source_options_new(), NULL);
  ts_bind(state, self->shows_instruction, "source.shows-instruction");
  g_signal_connect_swapped(self->shows_instruction, "toggled", G_CALLBACK(choose_view), self);
}

static void clear(TsFilePane *self) {
  g_free(self->file);
  g_free(self->path);
  pva_listing_unref(self->listing);
}

TS_DEFINE_WIDGET(TsFilePane, ts_file_pane, GTK_TYPE_BOX, clear, {"line-selected", {G_TYPE_UINT}},
                 {"folder-chosen", {G_TYPE_STRING}})

TsFilePane *ts_file_pane_new(TsViewState *state, GtkBox *tools) {
  TsFilePane *self = g_object_new(TS_TYPE_FILE_PANE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->code = ts_code_view_new(_("Source"), FALSE);
  self->instruction = ts_code_view_new("HLO", TRUE);
  self->notice = ts_paragraph_new(NULL, "notice", "visible", FALSE, NULL);
  self->choose = ts_button_new(_("Choose the Source Folder…"), NULL, G_CALLBACK(choose_folder), self);
  gtk_widget_set_halign(self->choose, GTK_ALIGN_CENTER);
  self->status =
      g_object_new(ADW_TYPE_STATUS_PAGE, "child", self->choose, "css-classes", (const char *[]){"compact", NULL}, NULL);
  self->stack = g_object_new(GTK_TYPE_STACK, "vexpand", TRUE, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
  gtk_stack_add_named(self->stack, ts_box_new(GTK_ORIENTATION_VERTICAL, 0, self->notice, self->code, NULL), "code");
  gtk_stack_add_named(self->stack, GTK_WIDGET(self->instruction), "instruction");
  gtk_stack_add_named(self->stack, GTK_WIDGET(self->status), "status");
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->stack));
  add_tools(self, state, tools);
  g_signal_connect_swapped(self->code, "line-selected", G_CALLBACK(on_line_selected), self);
  return self;
}
