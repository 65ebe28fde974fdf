#include "pva/analysis/program/outline.h"

#include "pva/analysis/program/costs.h"

static PvaOutline *outline_new(void) {
  PvaOutline *outline = g_new0(PvaOutline, 1);
  outline->nodes = g_array_new(FALSE, FALSE, sizeof(PvaOutlineNode));
  return outline;
}

void pva_outline_free(PvaOutline *outline) {
  g_array_unref(outline->nodes);
  g_free(outline);
}

/* Sets the ends from the depths. */
static PvaOutline *finish(PvaOutline *outline) {
  PvaOutlineNode *nodes = (PvaOutlineNode *)outline->nodes->data;
  for (guint32 i = outline->nodes->len; i-- > 0;) {
    guint32 end = i + 1;
    while (end < outline->nodes->len && nodes[end].depth > nodes[i].depth)
      end = nodes[end].end;
    nodes[i].end = end;
  }
  return outline;
}

typedef struct {
  const PvaPrograms *programs;
  PvaOutline *outline;
  guint8 *listed;
} Listing;

static gboolean is_too_long(const Listing *listing) {
  return !listing->outline->is_abridged && listing->outline->nodes->len > PVA_MAX_OUTLINE_NODES;
}

static void list(Listing *listing, PvaOutlineNode node) {
  const PvaProgram *program = pva_programs_get(listing->programs, node.program);
  if (!program)
    return;
  g_array_append_val(listing->outline->nodes, node);
  if (listing->listed[node.program] && listing->outline->is_abridged)
    return;
  listing->listed[node.program] = TRUE;
  for (guint32 i = 0; i < pva_program_n_below(program) && !is_too_long(listing); i++)
    list(listing, (PvaOutlineNode){pva_program_below(listing->programs, program, i), 0, i, node.depth + 1});
}

static void list_roots(Listing *listing) {
  const PvaPrograms *programs = listing->programs;
  g_array_set_size(listing->outline->nodes, 0);
  memset(listing->listed, 0, programs->n_programs);
  for (guint i = 0; i < programs->controls->len; i++)
    list(listing, (PvaOutlineNode){g_array_index(programs->controls, guint32, i), 0, i, 0, PVA_ROOT_CONTROL});
  for (guint i = 0; i < programs->functions->len; i++)
    list(listing, (PvaOutlineNode){g_array_index(programs->functions, guint32, i), 0, i, 0, PVA_ROOT_FUNCTION});
  for (guint32 id = 0; id < programs->n_programs; id++) {
    const PvaProgram *program = &programs->programs[id];
    gboolean is_hole = program->type == PVA_PROGRAM_UNKNOWN && !program->type_name && !program->n_children;
    if (!listing->listed[id] && program->parent == PVA_NONE && !is_hole)
      list(listing, (PvaOutlineNode){id, 0, 0, 0, PVA_ROOT_UNREACHED});
  }
}

static gpointer load_outline(PvaReport *report, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, error);
  if (!programs)
    return NULL;
  g_autofree guint8 *listed = g_new0(guint8, programs->n_programs + 1);
  Listing listing = {programs, outline_new(), listed};
  list_roots(&listing);
  if (is_too_long(&listing)) {
    pva_outline_free(listing.outline);
    listing.outline = outline_new();
    listing.outline->is_abridged = TRUE;
    list_roots(&listing);
  }
  return finish(listing.outline);
}

const PvaPart pva_outline_part = {N_("Laying out the program tree"), load_outline, (GDestroyNotify)pva_outline_free};

const PvaOutline *pva_report_outline(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_outline_part, error);
}

PvaOutline *pva_outline_excerpt(const PvaOutline *whole, const PvaIdSet *programs) {
  PvaOutline *excerpt = outline_new();
  g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
  guint16 kept_above[PVA_MAX_PROGRAM_DEPTH + 2] = {0};
  for (guint32 i = 0; i < whole->nodes->len; i++) {
    const PvaOutlineNode *node = pva_outline_node(whole, i);
    gboolean is_kept =
        pva_id_set_contains(programs, node->program) && g_hash_table_add(listed, GUINT_TO_POINTER(node->program));
    if (is_kept)
      g_array_append_vals(excerpt->nodes, &(PvaOutlineNode){node->program, 0, node->position, kept_above[node->depth]},
                          1);
    kept_above[node->depth + 1] = kept_above[node->depth] + is_kept;
  }
  return finish(excerpt);
}

guint32 *pva_outline_number_steps(const PvaOutline *outline, const PvaLiveness *liveness, guint32 n_programs) {
  g_autofree guint32 *first_unused = pva_nones_new(n_programs);
  g_autofree guint32 *next_alike = pva_nones_new(liveness->n_steps);
  for (guint32 step = liveness->n_steps; step-- > 0;) {
    guint32 program = liveness->steps[step].program;
    if (program >= n_programs)
      continue;
    next_alike[step] = first_unused[program];
    first_unused[program] = step;
  }
  guint32 *steps = pva_nones_new(outline->nodes->len);
  for (guint32 node = 0; node < outline->nodes->len; node++) {
    guint32 *step = &first_unused[pva_outline_node(outline, node)->program];
    steps[node] = *step;
    *step = *step == PVA_NONE ? PVA_NONE : next_alike[*step];
  }
  return steps;
}

PvaOutline *pva_outline_of_liveness(const PvaLiveness *liveness) {
  PvaOutline *outline = outline_new();
  for (guint32 step = 0; step < liveness->n_steps; step++) {
    PvaOutlineNode node = {liveness->steps[step].program};
    guint32 parent = liveness->steps[step].parent;
    if (parent < step) {
      guint above = MIN(pva_outline_node(outline, parent)->depth, pva_outline_node(outline, step - 1)->depth);
      node.depth = MIN(above + 1, PVA_MAX_NESTING);
    }
    g_array_append_val(outline->nodes, node);
  }
  return finish(outline);
}
