#include "cli/command.h"

#include <stdio.h>

gboolean ts_run_set_capacity(const TsRun *run, PvaReport *report, GError **error) {
  return !report || run->capacity == PVA_MISSING || pva_report_set_capacity(report, run->capacity, error);
}

void ts_complain(const char *prefix, const char *message) {
  g_autoptr(GString) line = g_string_new(prefix);
  pva_append_printable(line, message);
  fprintf(stderr, "tilescope-cli: %s\n", line->str);
}

gboolean ts_refuse_option(const char *option, const char *where, GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE, _("%s has no effect with %s. Leave it out."), option, where);
}

void ts_run_warnings(TsRun *run, PvaReport *report, const char *prefix) {
  g_auto(GStrv) warnings = pva_report_warnings(report);
  for (GStrv warning = warnings; *warning; warning++) {
    g_autofree char *text = g_strconcat(prefix, *warning, NULL);
    json_object_array_add(run->warnings, pva_json_text(text));
    ts_complain(_("warning: "), text);
  }
}

void ts_run_line(TsRun *run, const char *format, ...) {
  if (run->format != TS_FORMAT_PLAIN)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  pva_append_printable(run->out, line);
  g_string_append_c(run->out, '\n');
}

void ts_run_paragraph(TsRun *run) {
  if (run->format == TS_FORMAT_PLAIN && run->out->len && !g_str_has_suffix(run->out->str, "\n\n"))
    g_string_append_c(run->out, '\n');
}

void ts_run_facts(TsRun *run, const PvaFacts *facts) {
  if (run->format != TS_FORMAT_PLAIN)
    return;
  ts_run_paragraph(run);
  pva_facts_write_plain(facts, run->out);
}

void ts_run_table(TsRun *run, const char *key, const char *title, const PvaTable *table) {
  if (run->format == TS_FORMAT_PLAIN && title) {
    ts_run_paragraph(run);
    ts_run_line(run, "%s", title);
    pva_table_write_plain(table, run->max_rows, run->out);
  } else if (run->format == TS_FORMAT_JSON && key) {
    ts_run_json(run, key, pva_table_to_json(table));
  } else if (run->format == TS_FORMAT_CSV && !run->has_csv) {
    g_autoptr(PvaTableOrder) rows = pva_table_order_new(table, &(PvaTableView){0});
    pva_table_write_delimited(rows, ',', TRUE, run->out);
    run->has_csv = TRUE;
  }
}

void ts_run_json(TsRun *run, const char *key, json_object *value) {
  json_object_object_add(run->json, key, value);
}

void ts_run_number(TsRun *run, const char *key, gint64 number) {
  ts_run_json(run, key, pva_json_number(number));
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
