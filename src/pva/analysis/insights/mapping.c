#include "pva/analysis/insights/mapping.h"

#include "pva/analysis/graph/off-tile.h"
#include "pva/analysis/graph/serialized-match.h"
#include "pva/model/programs.h"
#include "pva/model/trace/measured.h"

/* Inputs are fetched before a compute set, and outputs are sent after it. PVA_NONE if it has no such exchange. */
static guint32 find_exchange(const PvaPrograms *programs, guint32 id, guint access) {
  const PvaProgram *parent =
      pva_programs_get(programs, id) ? pva_programs_get(programs, programs->programs[id].parent) : NULL;
  if (!parent)
    return PVA_NONE;
  g_autofree char *suffix = g_strconcat("_", pva_programs_title(programs, id),
                                        access & PVA_ACCESS_WRITES ? "/ExchangePost" : "/ExchangePre", NULL);
  for (guint n = 0; n < parent->n_children; n++) {
    guint32 child = pva_programs_child(programs, parent, n);
    const char *name = pva_programs_get(programs, child) ? pva_programs_title(programs, child) : NULL;
    if (name && g_str_has_prefix(name, "cs") && g_str_equal(name + 2 + strspn(name + 2, "0123456789"), suffix))
      return child;
  }
  return PVA_NONE;
}

static void say_cause(PvaStory *story, PvaLink link, const PvaSerialized *graph, const PvaFieldEdges *row) {
  const PvaMappedTensor *tensor = pva_serialized_tensor(graph, row->tensor);
  g_autofree char *used = pva_count_range_text(row->least_elements, row->most_elements);
  g_autofree char *held = pva_count_range_text(tensor->least_on_tile, tensor->most_on_tile);
  pva_story_say(story, link,
                row->access & PVA_ACCESS_WRITES
                    ? _("The mapping of %s causes an exchange after %s: each vertex writes %s of its elements, while "
                        "each tile that has it holds %s. So %s of %s edges leave their tile, with %s. Map each slice "
                        "to the tile of the vertex that writes it.")
                    : _("The mapping of %s causes an exchange before %s: each vertex reads %s of its elements, while "
                        "each tile that has it holds %s. So %s of %s edges leave their tile, with %s."),
                pva_serialized_title(graph, tensor->name),
                pva_serialized_title(graph, pva_serialized_set(graph, row->set)->name), used, held,
                pva_exact(PVA_UNIT_COUNT, row->n_leaving).text, pva_exact(PVA_UNIT_COUNT, row->n_edges).text,
                PVA_SIZE(row->bytes));
}

void pva_say_mapping(PvaReport *report, PvaStory *story) {
  g_autoptr(GError) error = NULL;
  const PvaOffTile *off_tile = pva_report_has_serialized(report) ? pva_report_off_tile(report, &error) : NULL;
  const PvaSerializedMatch *match = off_tile ? pva_report_serialized_match(report, NULL) : NULL;
  if (g_error_matches(error, PVA_ERROR, PVA_ERROR_DAMAGED))
    pva_report_warn_of(report, error);
  if (!match)
    return;
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  const PvaFieldEdges *worst = NULL;
  guint32 exchange = PVA_NONE;
  for (guint32 id = 0; id < off_tile->fields->len; id++) {
    const PvaFieldEdges *row = pva_off_tile_field(off_tile, id);
    if (!row->access || row->bytes <= (worst ? worst->bytes : 0) ||
        pva_serialized_tensor(off_tile->graph, row->tensor)->is_constant)
      continue;
    guint32 found = find_exchange(programs, match->programs[row->set], row->access);
    if (found != PVA_NONE || !pva_report_has(report, PVA_HAS_PROGRAMS)) {
      worst = row;
      exchange = found;
    }
  }
  if (!worst)
    return;
  say_cause(story, match->has_tensor[worst->tensor] ? PVA_LINK(TENSOR, worst->tensor) : PVA_NO_LINK, off_tile->graph,
            worst);
  PvaProgramTime measured = pva_measured_get(pva_report_measured(report, NULL), exchange);
  if (measured.executions > 0 && measured.time > 0 && measured.n_overflows == 0)
    pva_story_say(story, PVA_LINK(PROGRAM, exchange), _("That exchange takes %s each time it runs."),
                  pva_amount(PVA_UNIT_CYCLES, measured.time / measured.executions).text);
}
