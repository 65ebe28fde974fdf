#include "cli/command.h"

#include <errno.h>
#include <stdio.h>

gboolean ts_cli_set_capacity(const TsCli *cli, PvaReport *report, GError **error) {
  return !report || cli->capacity == PVA_MISSING || pva_report_set_capacity(report, cli->capacity, error);
}

void ts_complain(const char *prefix, const char *message) {
  g_autoptr(GString) line = g_string_new(prefix);
  pva_append_printable(line, message);
  fprintf(stderr, "tilescope-cli: %s\n", line->str);
}

gboolean ts_refuse_option(const char *option, const char *where, GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE, _("%s has no effect with %s. Leave it out."), option, where);
}

void ts_cli_warn(TsCli *cli, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  json_object_array_add(cli->warnings, pva_json_text(text));
  ts_complain(_("warning: "), text);
}

void ts_cli_warnings(TsCli *cli, PvaReport *report, const char *prefix) {
  g_auto(GStrv) warnings = pva_report_warnings(report);
  for (GStrv warning = warnings; *warning; warning++)
    ts_cli_warn(cli, "%s%s", prefix, *warning);
}

gboolean ts_cli_flush(TsCli *cli, GError **error) {
  if (fwrite(cli->out->str, 1, cli->out->len, stdout) != cli->out->len || fflush(stdout) != 0)
    return pva_fail(error, PVA_ERROR_UNREADABLE, _("Cannot write the output: %s."), g_strerror(errno));
  g_string_truncate(cli->out, 0);
  return TRUE;
}

void ts_cli_line(TsCli *cli, const char *format, ...) {
  if (cli->format != TS_FORMAT_PLAIN)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  pva_append_printable(cli->out, line);
  g_string_append_c(cli->out, '\n');
}

void ts_cli_paragraph(TsCli *cli) {
  if (cli->format == TS_FORMAT_PLAIN && cli->out->len && !g_str_has_suffix(cli->out->str, "\n\n"))
    g_string_append_c(cli->out, '\n');
}

void ts_cli_facts(TsCli *cli, const PvaFacts *facts) {
  if (cli->format != TS_FORMAT_PLAIN)
    return;
  ts_cli_paragraph(cli);
  pva_facts_write_plain(facts, cli->out);
}

void ts_cli_table(TsCli *cli, const char *key, const char *title, const PvaTable *table) {
  if (cli->format == TS_FORMAT_PLAIN && title) {
    ts_cli_paragraph(cli);
    ts_cli_line(cli, "%s", title);
    pva_table_write_plain(table, cli->max_rows, cli->out);
  } else if (cli->format == TS_FORMAT_JSON && key) {
    ts_cli_json(cli, key, pva_table_to_json(table));
  } else if (cli->format == TS_FORMAT_CSV && !cli->has_csv) {
    g_autoptr(PvaTableOrder) rows = pva_table_order_new(table, &(PvaTableView){0});
    pva_table_write_delimited(rows, ',', TRUE, cli->out);
    cli->has_csv = TRUE;
  }
}

void ts_cli_json(TsCli *cli, const char *key, json_object *value) {
  json_object_object_add(cli->json, key, value);
}

void ts_cli_number(TsCli *cli, const char *key, gint64 number) {
  ts_cli_json(cli, key, pva_json_number(number));
}

void ts_add_time(json_object *object, const char *prefix, const PvaTarget *target, gint64 time) {
  g_autofree char *cycles = g_strconcat(prefix, "cycles", NULL);
  g_autofree char *nanoseconds = g_strconcat(prefix, "nanoseconds", NULL);
  json_object_object_add(object, cycles, pva_json_number(target->time_unit == PVA_UNIT_CYCLES ? time : PVA_MISSING));
  json_object_object_add(object, nanoseconds,
                         pva_json_number(target->time_unit == PVA_UNIT_NANOSECONDS ? time : PVA_MISSING));
}

void ts_append_json(GString *out, json_object *value) {
  pva_append_json(out, value, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED);
  g_string_append_c(out, '\n');
}
