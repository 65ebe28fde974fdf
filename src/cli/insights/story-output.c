#include "cli/insights/story-output.h"

static void print_share(TsCli *cli, const PvaStory *story, const PvaShare *share) {
  PvaText figure =
      story->is_change ? pva_short_signed(story->unit, share->value) : pva_short(story->unit, share->value);
  g_autoptr(GString) line = g_string_new(NULL);
  for (glong width = g_utf8_strlen(figure.text, -1); width < 12; width++)
    g_string_append_c(line, ' ');
  g_string_append_printf(line, "%s  %s", figure.text, share->name);
  if (share->origin.form)
    g_string_append_printf(line, "  %s", share->origin.form);
  if (share->origin.source)
    g_string_append_printf(line, "  %s", share->origin.source);
  ts_cli_line(cli, "%s", line->str);
}

void ts_cli_story(TsCli *cli, const PvaStory *story, guint max_shares) {
  ts_cli_paragraph(cli);
  ts_cli_line(cli, "%s", story->headline);
  for (guint i = 0; i < story->findings->len; i++)
    ts_cli_line(cli, "  %s", pva_story_finding(story, i)->text);
  if (MIN(story->shares->len, max_shares) == 0)
    return;
  ts_cli_paragraph(cli);
  ts_cli_line(cli, "  %s", story->caption);
  for (guint i = 0; i < MIN(story->shares->len, max_shares); i++)
    print_share(cli, story, pva_story_share(story, i));
}

void ts_cli_advice(TsCli *cli, const PvaAdviceList *list) {
  if (!list->note)
    return;
  ts_cli_paragraph(cli);
  if (list->items->len > 0)
    ts_cli_line(cli, "%s", list->title);
  for (guint i = 0; i < list->items->len; i++) {
    const PvaAdvice *advice = pva_advice_nth(list, i);
    ts_cli_line(cli, "  %u. %s", i + 1, advice->title);
    const char *source = advice->origin.source;
    if (advice->saving != PVA_MISSING)
      ts_cli_line(cli, "     ≈ %s · %s%s%s", pva_amount(list->unit, advice->saving).text, advice->outcome,
                  source ? " · " : "", source ? source : "");
    else if (source)
      ts_cli_line(cli, "     %s", source);
    ts_cli_line(cli, "     %s", advice->reason);
    g_auto(GStrv) lines = g_strsplit(advice->change ? advice->change : "", "\n", -1);
    for (guint n = 0; lines[n]; n++)
      ts_cli_line(cli, "       %s", lines[n]);
  }
  ts_cli_line(cli, "%s%s", list->items->len ? "  " : "", list->note);
}

void ts_story_to_json(const PvaStory *story, const char *shares_key, json_object *object) {
  json_object *findings = json_object_new_array();
  for (guint i = 0; i < story->findings->len; i++)
    json_object_array_add(findings, pva_json_text(pva_story_finding(story, i)->text));
  json_object_object_add(object, "headline", pva_json_text(story->headline));
  json_object_object_add(object, "findings", findings);
  if (!shares_key)
    return;
  const PvaColumn columns[] = {
      {"name", N_("Name"), PVA_UNIT_TEXT},
      {pva_unit_key(story->unit), N_("Size"), story->unit},
      {"source", N_("Source line"), PVA_UNIT_TEXT},
  };
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < story->shares->len; i++) {
    const PvaShare *share = pva_story_share(story, i);
    PVA_TABLE_ADD(table, share->link, 0, PVA_TEXT(share->name), PVA_NUMBER(share->value),
                  PVA_TEXT(share->origin.source));
  }
  json_object_object_add(object, shares_key, pva_table_to_json(table));
}
