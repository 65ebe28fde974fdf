#include "widgets/source/editor.h"

#include "pva/io/path.h"
#include "pva/io/remote/address.h"
#include "widgets/settings.h"

/* These would run the file, or read its name as a command. */
static gboolean is_interpreter(const char *program) {
  g_autofree char *name = g_path_get_basename(program);
  return g_regex_match_simple("^((ba|da|z|k|c|tc|fi)?sh|i?python[0-9.]*|perl|ruby|node|ssh)$", name, 0, 0);
}

GStrv ts_editor_arguments(const char *command, const char *file, guint line, GError **error) {
  g_auto(GStrv) words = NULL;
  g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
  g_autofree char *number = g_strdup_printf("%u", MAX(line, 1));
  gboolean is_editor = g_shell_parse_argv(command, NULL, &words, NULL) && !strstr(words[0], "%f");
  for (char **word = words; is_editor && *word; word++) {
    g_autoptr(GString) argument = g_string_new(*word);
    is_editor = !is_interpreter(*word);
    g_string_replace(argument, "%l", number, 0);
    g_string_replace(argument, "%f", file, 0);
    g_strv_builder_add(arguments, argument->str);
  }
  if (!is_editor) {
    pva_fail(error, PVA_ERROR_USAGE,
             _("The editor command must start an editor, without a shell or an interpreter, as “%s” does."),
             "code --goto %f:%l");
    return NULL;
  }
  if (!strstr(command, "%f"))
    g_strv_builder_add(arguments, file);
  return g_strv_builder_end(arguments);
}

static char *remote_uri(const char *path) {
  const char *on_host = remote_path_on_host(path);
  g_autofree char *escaped = g_uri_escape_string(on_host, "/", FALSE);
  return g_strdup_printf("%.*s%s", (int)(on_host - path), path, escaped);
}

gboolean ts_editor_open(GtkWidget *widget, const char *path, guint line, GError **error) {
  gboolean is_remote = pva_path_is_remote(path);
  g_autofree char *uri = is_remote ? remote_uri(path) : g_filename_to_uri(path, NULL, NULL);
  g_autofree char *command = g_settings_get_string(ts_settings(), "editor-command");
  if (*g_strstrip(command)) {
    g_auto(GStrv) arguments = ts_editor_arguments(command, is_remote ? uri : path, line, error);
    g_autoptr(GSubprocess) editor =
        arguments ? g_subprocess_newv((const char *const *)arguments, G_SUBPROCESS_FLAGS_NONE, error) : NULL;
    return editor != NULL;
  }
  g_autoptr(GAppInfo) editor = g_app_info_get_default_for_type("text/plain", is_remote);
  g_autoptr(GdkAppLaunchContext) context = gdk_display_get_app_launch_context(gtk_widget_get_display(widget));
  if (!editor)
    return pva_fail(error, PVA_ERROR_USAGE,
                    _("The desktop has no text editor for this file. Give an editor command under Options."));
  return g_app_info_launch_uris(editor, &(GList){uri}, G_APP_LAUNCH_CONTEXT(context), error);
}
