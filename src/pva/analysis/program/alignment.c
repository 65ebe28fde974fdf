#include "pva/analysis/program/alignment.h"

#include "pva/analysis/program/costs.h"
#include "pva/base/names.h"
#include "pva/model/graph/graph.h"

/* Siblings are aligned by the strictest key first, and what is left between two pairs by the next. */
enum { BY_CONTENT, BY_NAME, BY_TYPE, N_LEVELS };

typedef struct {
  guint64 at[N_LEVELS];
  guint64 first_name;   /* its own, or the first below it; 0 when there is none */
  gboolean is_distinct; /* a step whose name or streams would identify it anywhere in the tree */
} Keys;

static void make_keys(Keys *all, const PvaPrograms *programs, const PvaGraph *graph, guint32 id) {
  Keys *keys = &all[id];
  if (keys->at[BY_NAME])
    return;
  const PvaProgram *program = &programs->programs[id];
  const PvaNode *node = pva_graph_find_program(graph, id);
  guint64 type = pva_text_key(pva_programs_type_name(programs, id));
  guint64 name = program->name ? pva_name_key(pva_programs_title(programs, id)) : 0;
  gboolean is_scoped = node && pva_scope_identifies(pva_programs_type_name(programs, id));
  guint64 undirected = is_scoped ? pva_key_mix(name, pva_text_key(pva_graph_text(graph, node->scope))) : name;
  name = is_scoped ? pva_key_mix(undirected, node->direction) : name;
  keys->first_name = name;
  keys->is_distinct =
      (program->name || program->streams) && program->type != PVA_PROGRAM_SYNC && pva_program_n_below(program) == 0;
  for (guint32 i = 0; i < pva_program_n_below(program) && !keys->first_name; i++) {
    guint32 child = pva_program_below(programs, program, i);
    make_keys(all, programs, graph, child);
    keys->first_name = all[child].first_name;
  }
  guint64 shape =
      pva_text_key(node ? pva_graph_text(graph, node->shape) : pva_strings_get(programs->strings, program->streams));
  keys->at[BY_CONTENT] = pva_key_mix(pva_key_mix(type, keys->first_name), shape);
  keys->at[BY_NAME] = pva_key_mix(type, name) | 1;
  keys->at[BY_TYPE] = pva_key_mix(type, undirected); /* recomputation moves a step to the backward pass */
}

static gpointer load_keys(PvaReport *report, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, error);
  if (!programs)
    return NULL;
  const PvaGraph *graph = pva_report_graph(report, NULL);
  if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
    return NULL;
  /* The last stands for any unknown program. */
  Keys *keys = g_new0(Keys, programs->n_programs + 1);
  for (guint32 id = 0; id < programs->n_programs; id++) {
    make_keys(keys, programs, graph, id);
    if (pva_program_n_below(&programs->programs[id]) > 0)
      keys[id].at[BY_TYPE] = pva_text_key(pva_programs_type_name(programs, id));
  }
  return keys;
}

static const PvaPart keys_part = {N_("Naming programs for comparison"), load_keys, g_free};

typedef struct {
  const PvaOutline *const *outlines;
  const Keys *keys[2];
  guint32 n_programs[2];
  GArray *pairs;
  guint32 *moved_to[2]; /* by node: its partner in the other outline if it has moved, else PVA_NONE */
  gboolean pairs_moves;
} Aligner;

static void align_siblings(Aligner *aligner, const PvaRange ranges[2], guint level);

static guint32 end_of(const Aligner *aligner, guint side, guint32 node) {
  return pva_outline_node(aligner->outlines[side], node)->end;
}

static void add_pair(Aligner *aligner, PvaPair pair) {
  g_array_append_val(aligner->pairs, pair);
  align_siblings(aligner,
                 (PvaRange[]){{pair.a + 1, end_of(aligner, 0, pair.a)}, {pair.b + 1, end_of(aligner, 1, pair.b)}},
                 BY_CONTENT);
}

static void add_unpaired(Aligner *aligner, const PvaRange ranges[2]) {
  for (guint side = 0; side < 2; side++)
    for (guint32 node = ranges[side].first; node < ranges[side].end;) {
      guint32 partner = aligner->pairs_moves ? aligner->moved_to[side][node] : PVA_NONE;
      if (partner == PVA_NONE)
        g_array_append_vals(aligner->pairs, side ? &(PvaPair){PVA_NONE, node} : &(PvaPair){node, PVA_NONE}, 1);
      else if (side)
        add_pair(aligner, (PvaPair){partner, node});
      node = partner == PVA_NONE ? node + 1 : end_of(aligner, side, node);
    }
}

static const Keys *keys_at(const Aligner *aligner, guint side, guint32 node) {
  return &aligner->keys[side][MIN(pva_outline_node(aligner->outlines[side], node)->program, aligner->n_programs[side])];
}

/* Of the siblings that have not moved. `nodes` gets the node that each key belongs to. */
static GArray *keys_of(const Aligner *aligner, guint side, PvaRange range, guint level, GArray *nodes) {
  GArray *keys = g_array_new(FALSE, FALSE, sizeof(guint64));
  for (guint32 node = range.first; node < range.end; node = end_of(aligner, side, node)) {
    if (aligner->moved_to[side][node] != PVA_NONE)
      continue;
    g_array_append_val(keys, keys_at(aligner, side, node)->at[level]);
    g_array_append_val(nodes, node);
  }
  return keys;
}

/* Among the siblings that the diff left over, those with the same content. */
static void find_moves(Aligner *aligner, const GArray *pairs, GArray *const keys[2], GArray *const nodes[2]) {
  g_autoptr(GArray) left_in_a = g_array_new(FALSE, FALSE, sizeof(PvaKeyed));
  g_autoptr(GArray) left_in_b = g_array_new(FALSE, FALSE, sizeof(PvaKeyed));
  for (guint i = 0; i < pairs->len; i++) {
    PvaPair pair = g_array_index(pairs, PvaPair, i);
    guint side = pair.a == PVA_NONE;
    guint32 n = side ? pair.b : pair.a;
    if (pair.a == PVA_NONE || pair.b == PVA_NONE)
      g_array_append_vals(side ? left_in_b : left_in_a,
                          &(PvaKeyed){g_array_index(keys[side], guint64, n), g_array_index(nodes[side], guint32, n)},
                          1);
  }
  pva_pair_equal_keys(left_in_a, left_in_b, aligner->moved_to[0], aligner->moved_to[1]);
}

static void align_siblings(Aligner *aligner, const PvaRange ranges[2], guint level) {
  if (level == N_LEVELS || ranges[0].first == ranges[0].end || ranges[1].first == ranges[1].end) {
    add_unpaired(aligner, ranges);
    return;
  }
  g_autoptr(GArray) nodes_a = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) nodes_b = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) a = keys_of(aligner, 0, ranges[0], level, nodes_a);
  g_autoptr(GArray) b = keys_of(aligner, 1, ranges[1], level, nodes_b);
  g_autoptr(GArray) pairs = pva_align((guint64 *)a->data, a->len, (guint64 *)b->data, b->len);
  if (level == BY_CONTENT)
    find_moves(aligner, pairs, (GArray *[]){a, b}, (GArray *[]){nodes_a, nodes_b});
  PvaPair done = {ranges[0].first, ranges[1].first};
  for (guint i = 0; i < pairs->len; i++) {
    PvaPair pair = g_array_index(pairs, PvaPair, i);
    if (pair.a == PVA_NONE || pair.b == PVA_NONE)
      continue;
    pair = (PvaPair){g_array_index(nodes_a, guint32, pair.a), g_array_index(nodes_b, guint32, pair.b)};
    align_siblings(aligner, (PvaRange[]){{done.a, pair.a}, {done.b, pair.b}}, level + 1);
    add_pair(aligner, pair);
    done = (PvaPair){end_of(aligner, 0, pair.a), end_of(aligner, 1, pair.b)};
  }
  align_siblings(aligner, (PvaRange[]){{done.a, ranges[0].end}, {done.b, ranges[1].end}}, level + 1);
}

/* Pairs the distinct steps that are left over under different parents, as when one was taken out of a loop. */
static void pair_distant_moves(Aligner *aligner) {
  g_autoptr(GArray) left_in_a = g_array_new(FALSE, FALSE, sizeof(PvaKeyed));
  g_autoptr(GArray) left_in_b = g_array_new(FALSE, FALSE, sizeof(PvaKeyed));
  PvaPair *pairs = (PvaPair *)aligner->pairs->data;
  for (guint i = 0; i < aligner->pairs->len; i++) {
    guint side = pairs[i].a == PVA_NONE;
    guint32 node = side ? pairs[i].b : pairs[i].a;
    const Keys *keys = keys_at(aligner, side, node);
    if ((side || pairs[i].b == PVA_NONE) && keys->is_distinct && end_of(aligner, side, node) == node + 1)
      g_array_append_vals(side ? left_in_b : left_in_a, &(PvaKeyed){keys->at[BY_CONTENT], node}, 1);
  }
  pva_pair_equal_keys(left_in_a, left_in_b, aligner->moved_to[0], aligner->moved_to[1]);
  guint n_kept = 0;
  for (guint i = 0; i < aligner->pairs->len; i++) {
    PvaPair pair = pairs[i];
    if (pair.a == PVA_NONE)
      pair.a = aligner->moved_to[1][pair.b];
    if (pair.b != PVA_NONE || aligner->moved_to[0][pair.a] == PVA_NONE)
      pairs[n_kept++] = pair;
  }
  g_array_set_size(aligner->pairs, n_kept);
}

GArray *pva_align_outlines(PvaReport *const reports[2], const PvaOutline *const outlines[2], guint8 **moved,
                           GError **error) {
  g_autofree guint32 *in_b = pva_nones_new(outlines[0]->nodes->len);
  g_autofree guint32 *in_a = pva_nones_new(outlines[1]->nodes->len);
  Aligner aligner = {outlines, .moved_to = {in_b, in_a}, .pairs_moves = moved != NULL};
  for (guint side = 0; side < 2; side++) {
    if (!(aligner.keys[side] = pva_report_get(reports[side], &keys_part, error)))
      return NULL;
    aligner.n_programs[side] = pva_report_programs(reports[side], NULL)->n_programs;
  }
  aligner.pairs = g_array_new(FALSE, FALSE, sizeof(PvaPair));
  align_siblings(&aligner, (PvaRange[]){{0, outlines[0]->nodes->len}, {0, outlines[1]->nodes->len}}, BY_CONTENT);
  if (!moved)
    return aligner.pairs;
  pair_distant_moves(&aligner);
  *moved = g_malloc(outlines[1]->nodes->len + 1);
  for (guint32 node = 0; node < outlines[1]->nodes->len; node++)
    (*moved)[node] = in_a[node] != PVA_NONE;
  return aligner.pairs;
}

GArray *pva_align_liveness(PvaReport *a, PvaReport *b, guint8 **moved, GError **error) {
  const PvaLiveness *liveness_a = pva_report_liveness(a, error);
  const PvaLiveness *liveness_b = liveness_a ? pva_report_liveness(b, error) : NULL;
  if (!liveness_b)
    return NULL;
  g_autoptr(PvaOutline) steps_a = pva_outline_of_liveness(liveness_a);
  g_autoptr(PvaOutline) steps_b = pva_outline_of_liveness(liveness_b);
  return pva_align_outlines((PvaReport *[]){a, b}, (const PvaOutline *[]){steps_a, steps_b}, moved, error);
}
