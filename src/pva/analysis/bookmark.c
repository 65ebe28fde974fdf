#include "pva/analysis/bookmark.h"

#include "pva/base/names.h"
#include "pva/model/debug/debug.h"
#include "pva/model/programs.h"
#include "pva/model/tensors.h"
#include "pva/model/trace/runs.h"
#include "pva/model/variables.h"

/* The things of one kind in one report, by position. */
typedef struct {
  PvaLinkKind kind;
  guint32 length;
  gconstpointer part;
  const PvaPrograms *programs;
  PvaVariables *variables;
} Listing;

static void clear_listing(Listing *things) {
  g_clear_pointer(&things->variables, pva_variables_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, clear_listing)

static guint32 count_in_programs(Listing *things, PvaReport *report) {
  const PvaPrograms *programs = things->programs = pva_report_programs(report, NULL);
  if (!programs)
    return 0;
  if (things->kind == PVA_LINK_LIVENESS_STEP) {
    const PvaLiveness *liveness = things->part = pva_report_liveness(report, NULL);
    return liveness ? liveness->n_steps : 0;
  }
  return things->kind == PVA_LINK_PROGRAM       ? programs->n_programs
         : things->kind == PVA_LINK_COMPUTE_SET ? programs->n_compute_sets
                                                : programs->n_vertex_types;
}

static guint32 count(Listing *things, PvaReport *report, guint32 tile) {
  switch (things->kind) {
  case PVA_LINK_TENSOR:
    things->part = pva_report_tensors(report, NULL);
    return things->part ? ((const PvaTensors *)things->part)->tensors->len : 0;
  case PVA_LINK_VARIABLE:
    things->variables = pva_report_read_variables(report, tile, NULL);
    return things->variables ? things->variables->variables->len : 0;
  case PVA_LINK_TRACE_STEP:
    things->part = pva_report_trace(report, NULL);
    return things->part ? ((const PvaTrace *)things->part)->steps->len : 0;
  case PVA_LINK_CONTEXT:
    things->part = pva_report_debug(report, NULL);
    return things->part ? ((const PvaDebug *)things->part)->n_contexts : 0;
  default:
    return count_in_programs(things, report);
  }
}

static Listing read_listing(PvaReport *report, PvaLink link) {
  Listing things = {link.kind};
  things.length = count(&things, report, link.tile);
  return things;
}

static const char *name_at(const Listing *things, guint32 position) {
  const PvaTrace *trace = things->part;
  switch (things->kind) {
  case PVA_LINK_TENSOR:
    return pva_tensors_title(things->part, position);
  case PVA_LINK_VARIABLE:
    return pva_variables_nth(things->variables, position)->name;
  case PVA_LINK_TRACE_STEP:
    return pva_action_name(trace, pva_trace_action(trace, g_array_index(trace->steps, guint32, position)));
  case PVA_LINK_CONTEXT:
    return pva_debug_has(things->part, position) ? pva_debug_title(things->part, position) : NULL;
  case PVA_LINK_LIVENESS_STEP:
    return pva_programs_title(things->programs, ((const PvaLiveness *)things->part)->steps[position].program);
  case PVA_LINK_COMPUTE_SET:
    return pva_strings_get(things->programs->strings, things->programs->compute_sets[position].name);
  case PVA_LINK_VERTEX_TYPE:
    return things->programs->vertex_types[position].name;
  default:
    return pva_programs_title(things->programs, position);
  }
}

static guint32 id_at(const Listing *things, guint32 position) {
  return things->variables ? pva_variables_nth(things->variables, position)->id : position;
}

/* Tiles and the like keep their numbers. */
static gboolean is_numbered(PvaLinkKind kind) {
  return kind == PVA_LINK_NONE || kind == PVA_LINK_TILE || kind == PVA_LINK_DEVICE || kind == PVA_LINK_CATEGORY ||
         kind == PVA_LINK_RUN;
}

void pva_bookmark_name(PvaBookmark *bookmark, PvaReport *report) {
  gboolean was_named = bookmark->is_named;
  bookmark->is_named = TRUE;
  if (was_named || is_numbered(bookmark->link.kind))
    return;
  g_auto(Listing) things = read_listing(report, bookmark->link);
  guint32 position = 0;
  while (position < things.length && id_at(&things, position) != bookmark->link.id)
    position++;
  if (position == things.length) {
    bookmark->link = PVA_NO_LINK;
    return;
  }
  bookmark->key = pva_name_key(name_at(&things, position));
  for (guint32 earlier = 0; earlier < position; earlier++)
    bookmark->nth += pva_name_key(name_at(&things, earlier)) == bookmark->key;
}

static gboolean has_number(PvaReport *report, PvaLink link) {
  const PvaOverview *overview = pva_report_overview(report);
  if (link.kind == PVA_LINK_RUN)
    return pva_runs_find(pva_report_runs(report, NULL), link.id) != NULL;
  return link.kind == PVA_LINK_TILE     ? link.id < overview->target.n_tiles
         : link.kind == PVA_LINK_DEVICE ? link.id < overview->target.n_devices
                                        : link.kind == PVA_LINK_CATEGORY;
}

PvaLink pva_bookmark_find(const PvaBookmark *bookmark, PvaReport *report) {
  PvaLink link = bookmark->link;
  if (!bookmark->is_named)
    return link;
  if (link.tile != PVA_NONE && link.tile >= pva_report_target(report)->n_tiles)
    return PVA_NO_LINK;
  if (is_numbered(link.kind))
    return has_number(report, link) ? link : PVA_NO_LINK;
  g_auto(Listing) things = read_listing(report, link);
  for (guint32 position = 0, n_seen = 0; position < things.length; position++)
    if (pva_name_key(name_at(&things, position)) == bookmark->key && n_seen++ == bookmark->nth) {
      link.id = id_at(&things, position);
      return link;
    }
  return PVA_NO_LINK;
}
