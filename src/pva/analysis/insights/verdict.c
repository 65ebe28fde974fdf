#include "pva/analysis/insights/verdict.h"

#include "pva/analysis/insights/mapping.h"
#include "pva/analysis/insights/scopes.h"
#include "pva/analysis/memory/category-inks.h"
#include "pva/model/memory.h"

#define MAX_IPUS_NAMED 6
#define N_HOLDERS 5
#define N_SCOPES 6

static void G_GNUC_PRINTF(3, 4) conclude(PvaVerdict *verdict, PvaFit fit, const char *format, ...) {
  static const PvaTone tones[] = {
      [PVA_FIT_UNKNOWN] = PVA_TONE_NEUTRAL, [PVA_FIT_YES] = PVA_TONE_GOOD, [PVA_FIT_NO] = PVA_TONE_BAD};
  va_list args;
  va_start(args, format);
  g_autofree char *text = g_strdup_vprintf(format, args);
  va_end(args);
  verdict->fit = fit;
  verdict->story.tone = tones[fit];
  verdict->story.headline = pva_strings_keep(verdict->story.strings, text);
}

/* "IPU 2", "IPUs 0-1,3" or "12 IPUs". */
static char *name_ipus_over(const PvaTarget *target, const PvaMemory *memory) {
  g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(PvaRange));
  for (guint32 tile = 0; tile < memory->n_tiles; tile++) {
    PvaRange device = {tile / target->tiles_per_device, tile / target->tiles_per_device + 1};
    if (pva_memory_is_over(memory, tile))
      g_array_append_val(ranges, device);
  }
  g_autoptr(PvaIdSet) devices = pva_id_set_new((PvaRange *)ranges->data, ranges->len);
  g_autofree char *list = pva_id_set_to_string(devices);
  if (devices->n_ranges > MAX_IPUS_NAMED)
    return g_strdup_printf(ngettext("%u IPU", "%u IPUs", devices->n_ids), devices->n_ids);
  return g_strdup_printf(ngettext("IPU %s", "IPUs %s", devices->n_ids), list);
}

static void say_over(PvaVerdict *verdict, const PvaTarget *target, const PvaMemory *memory) {
  g_autofree char *devices = name_ipus_over(target, memory);
  PvaLink tile = PVA_LINK(TILE, verdict->worst_tile);
  gint64 excess = pva_subtract(verdict->bytes_with_gaps, verdict->capacity);
  conclude(
      verdict, PVA_FIT_NO,
      ngettext("Does not fit: %s tile on %s is over", "Does not fit: %s tiles on %s are over", memory->n_tiles_over),
      pva_exact(PVA_UNIT_COUNT, memory->n_tiles_over).text, devices);
  if (excess <= 0) {
    pva_story_say(&verdict->story, tile, _("Some variables could not be placed. The fullest, tile %u, needs %s."),
                  verdict->worst_tile, PVA_SIZE(verdict->bytes_with_gaps));
    return;
  }
  pva_story_say(&verdict->story, tile, _("The worst, tile %u, is over by %s: it needs %s and has %s."),
                verdict->worst_tile, PVA_SIZE(excess), PVA_SIZE(verdict->bytes_with_gaps), PVA_SIZE(verdict->capacity));
  if (verdict->bytes != PVA_MISSING && verdict->bytes <= verdict->capacity)
    pva_story_say(&verdict->story, tile, _("Its variables alone would fit; the %s of gaps between them tip it over."),
                  PVA_SIZE(verdict->bytes_with_gaps - verdict->bytes));
}

static void say_device_fit(PvaReport *report, PvaVerdict *verdict) {
  const PvaTarget *target = pva_report_target(report);
  PvaStory *story = &verdict->story;
  PvaLink tile = PVA_LINK(TILE, verdict->worst_tile);
  gint64 needed = verdict->bytes_with_gaps;
  if (verdict->capacity == PVA_MISSING && target->space > 0) {
    conclude(verdict, PVA_FIT_UNKNOWN, _("Needs %s in the memory space %s"), PVA_SIZE(needed),
             pva_device_space(&target->device, target->space)->name);
  } else if (verdict->capacity == PVA_MISSING) {
    conclude(verdict, PVA_FIT_UNKNOWN, target->n_devices > 1 ? _("Needs %s on each device") : _("Needs %s of memory"),
             PVA_SIZE(needed));
    pva_story_say(story, tile,
                  _("That is all that the compiler allocates. The dump does not say how much a device has."));
  } else if (needed > verdict->capacity) {
    conclude(verdict, PVA_FIT_NO, _("Does not fit: it needs %s, and a device has %s"), PVA_SIZE(needed),
             PVA_SIZE(verdict->capacity));
    pva_story_say(story, tile, _("It is over by %s."), PVA_SIZE(needed - verdict->capacity));
  } else {
    conclude(verdict, PVA_FIT_YES, _("Fits, with %s to spare"), PVA_SIZE(verdict->capacity - needed));
    pva_story_say(
        story, tile,
        _("It needs %s of a device’s %s (%s). Arrays that are not its arguments, and the runtime’s own memory, "
          "come on top."),
        PVA_SIZE(needed), PVA_SIZE(verdict->capacity), PVA_PERCENT(needed, verdict->capacity));
    if (target->device.kind == PVA_DEVICE_GPU && target->space == 0 && needed > verdict->capacity / 4 * 3)
      pva_story_say(
          story, tile,
          _("JAX uses only three quarters of a GPU’s memory, unless XLA_PYTHON_CLIENT_MEM_FRACTION allows more."));
  }
  for (guint n = 0; n < target->device.spaces->len; n++) {
    const PvaMemorySpace *space = pva_device_space(&target->device, n);
    if (n != target->space && space->allocated_bytes > needed / 100)
      pva_story_say(story, PVA_NO_LINK, _("Apart from that, it needs %s in the memory space %s."),
                    PVA_SIZE(space->allocated_bytes), space->name);
  }
}

static void say_fit(PvaReport *report, PvaVerdict *verdict, const PvaMemory *memory) {
  PvaLink tile = PVA_LINK(TILE, verdict->worst_tile);
  gint64 needed = verdict->bytes_with_gaps;
  guint32 n_unknown = 0;
  for (guint32 t = 0; t < memory->n_tiles; t++)
    n_unknown += memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][t] == PVA_MISSING;
  if (!pva_report_has(report, PVA_HAS_TILES)) {
    say_device_fit(report, verdict);
  } else if (memory->n_tiles_over > 0) {
    say_over(verdict, pva_report_target(report), memory);
  } else if (verdict->capacity == PVA_MISSING) {
    conclude(verdict, PVA_FIT_UNKNOWN, _("Needs %s on its fullest tile"), PVA_SIZE(needed));
    pva_story_say(&verdict->story, tile, _("That is tile %u. The report does not say how much a tile has."),
                  verdict->worst_tile);
  } else {
    if (n_unknown > 0)
      conclude(verdict, PVA_FIT_UNKNOWN,
               ngettext("Fits as far as is known: %u tile has no figures",
                        "Fits as far as is known: %u tiles have no figures", n_unknown),
               n_unknown);
    else
      conclude(verdict, PVA_FIT_YES, _("Fits, with %s to spare on the fullest tile"),
               PVA_SIZE(verdict->capacity - needed));
    pva_story_say(&verdict->story, tile, _("Tile %u is the fullest: it needs %s of its %s (%s), gaps included."),
                  verdict->worst_tile, PVA_SIZE(needed), PVA_SIZE(verdict->capacity),
                  PVA_PERCENT(needed, verdict->capacity));
    if (pva_subtract(needed, verdict->bytes) > needed / 2)
      pva_story_say(&verdict->story, tile, _("Most of that is gaps: its variables and code take only %s."),
                    PVA_SIZE(verdict->bytes));
  }
}

/* A device's buffers are many, alike and called after instructions, so unless one stands out their scopes say more. */
static gboolean add_scopes(PvaReport *report, PvaVerdict *verdict, const PvaPeak *peak) {
  if (pva_report_has(report, PVA_HAS_USER_NAMES) || peak->largest->len == 0 ||
      peak->by_tensor[g_array_index(peak->largest, guint32, 0)] > peak->bytes / 5)
    return FALSE;
  PvaStory *story = &verdict->story;
  const PvaDebug *debug = pva_report_debug(report, NULL);
  g_autoptr(GArray) sums = pva_sum_scopes(peak->tensors, debug, peak->by_tensor, PVA_BY_SCOPE);
  if (sums->len < 3)
    return FALSE;
  gint64 left = peak->bytes;
  for (guint i = 0; i < MIN(N_SCOPES, sums->len); i++) {
    const PvaScopeSum *sum = &g_array_index(sums, PvaScopeSum, i);
    PvaShare share = {sum->name ? sum->name : _("Outside any scope"), MIN(sum->bytes, left), PVA_INK_NTH(i),
                      PVA_LINK_ON(TENSOR, sum->largest, peak->tile),
                      pva_origin_of(debug, pva_tensor_context(peak->tensors, sum->largest), story->strings)};
    share.origin.form = pva_story_text(story, ngettext("%u buffer", "%u buffers", sum->n_tensors), sum->n_tensors);
    pva_story_add_share(story, share);
    left -= share.value;
    if (i == 0 && sum->name)
      pva_story_say(story, share.link, _("The scope %s holds the most, with %s of that."), sum->name,
                    PVA_SIZE(share.value));
  }
  guint n_others = sums->len - MIN(N_SCOPES, sums->len);
  pva_story_add_share(
      story, (PvaShare){pva_story_text(story, ngettext("%u other scope", "%u other scopes", n_others), n_others), left,
                        PVA_INK_NTH(13), PVA_LINK_ON(LIVENESS_STEP, peak->step, peak->tile)});
  pva_story_say(story, PVA_LINK_ON(LIVENESS_STEP, peak->step, peak->tile),
                _("%s of the peak is always live, such as the arguments; the rest comes and goes."),
                PVA_SIZE(peak->always_live));
  return TRUE;
}

static void add_holders(PvaReport *report, PvaVerdict *verdict, const PvaPeak *peak) {
  PvaStory *story = &verdict->story;
  const PvaDebug *debug = pva_report_debug(report, NULL);
  gint64 left = peak->bytes;
  const char *names[N_HOLDERS] = {NULL};
  PvaInk inks[N_HOLDERS];
  for (guint i = 0; i < MIN(N_HOLDERS, peak->largest->len); i++)
    names[i] = pva_tensors_title(peak->tensors, g_array_index(peak->largest, guint32, i));
  pva_choose_tensor_inks(report, names, N_HOLDERS, inks);
  for (guint i = 0; i < MIN(N_HOLDERS, peak->largest->len); i++) {
    guint32 id = g_array_index(peak->largest, guint32, i);
    /* A result that overwrites its operand holds the same bytes, which count once. */
    gint64 bytes = MIN(peak->by_tensor[id], left);
    pva_story_add_share(story, (PvaShare){names[i], bytes, inks[i], PVA_LINK_ON(TENSOR, id, peak->tile),
                                          pva_origin_of(debug, pva_tensor_context(peak->tensors, id), story->strings)});
    left -= bytes;
  }
  guint n_holders = story->shares->len;
  guint n_others = peak->largest->len - n_holders;
  PvaLink step = PVA_LINK_ON(LIVENESS_STEP, peak->step, peak->tile);
  pva_story_add_share(story,
                      (PvaShare){pva_story_text(story, ngettext("%s other variable", "%s other variables", n_others),
                                                pva_exact(PVA_UNIT_COUNT, n_others).text),
                                 left, PVA_INK_NTH(13), step});
  if (n_holders == 0 || verdict->fit == PVA_FIT_YES)
    return;
  const PvaShare *first = pva_story_share(story, 0);
  if (first->value <= peak->bytes / 3)
    pva_story_say(
        story, step,
        ngettext("The largest %u variable holds %s of that.", "The %u largest variables hold %s of that.", n_holders),
        n_holders, PVA_PERCENT(peak->bytes - left, peak->bytes));
  else if (first->origin.source)
    pva_story_say(story, first->link, _("%s, made at %s, alone holds %s of that."), first->name, first->origin.source,
                  PVA_SIZE(first->value));
  else
    pva_story_say(story, first->link, _("%s alone holds %s of that."), first->name, PVA_SIZE(first->value));
}

/* What the tile needs beyond its live variables, or all of it in a report without liveness. */
static void add_rest(PvaVerdict *verdict) {
  PvaStory *story = &verdict->story;
  PvaLink tile = PVA_LINK(TILE, verdict->worst_tile);
  if (story->shares->len == 0 && verdict->bytes == PVA_MISSING) {
    pva_story_add_share(story,
                        (PvaShare){_("Variables, code and gaps"), verdict->bytes_with_gaps, PVA_INK_NTH(0), tile});
    return;
  }
  if (story->shares->len == 0)
    pva_story_add_share(story, (PvaShare){_("Variables and code"), verdict->bytes, PVA_INK_NTH(0), tile});
  gint64 rest = verdict->bytes_with_gaps - pva_story_total(story);
  const char *name = verdict->peak_step == PVA_NONE ? _("Gaps") : _("Gaps, and space free at this step");
  pva_story_add_share(story, (PvaShare){name, MAX(rest, 0), PVA_INK_GAPS, tile});
}

static void say_profiler(PvaVerdict *verdict, const PvaPeak *compiled, const PvaPeak *model) {
  guint32 buffer = compiled->tensors->profiler_buffer;
  gint64 added = compiled->bytes - model->bytes;
  verdict->peak_is_profiler =
      buffer != PVA_NONE && compiled->by_tensor[buffer] > (compiled->bytes - compiled->always_live) / 2;
  if (added <= 0)
    return;
  PvaLink step = PVA_LINK_ON(LIVENESS_STEP, compiled->step, compiled->tile);
  pva_story_add_share(&verdict->story, (PvaShare){_("Added by the profiler"), added, PVA_INK_OF_PROFILER, step});
  if (compiled->step == model->step)
    pva_story_say(&verdict->story, step, _("The profiler’s counters add %s to that."), PVA_SIZE(added));
  else
    pva_story_say(&verdict->story, step,
                  _("The profiler adds %s: as compiled, the peak is %s at step %u, where it sends its counters to "
                    "the host."),
                  PVA_SIZE(added), PVA_SIZE(compiled->bytes), compiled->step);
}

static void say_padding(PvaVerdict *verdict, const PvaPeak *peak) {
  gint64 bytes = 0;
  const PvaTensor *most = NULL;
  PvaLink link = PVA_NO_LINK;
  for (guint i = 0; i < peak->largest->len; i++) {
    guint32 id = g_array_index(peak->largest, guint32, i);
    const PvaTensor *tensor = pva_tensors_get(peak->tensors, id);
    bytes = pva_add(bytes, tensor ? tensor->padding_bytes : 0);
    if (tensor && tensor->padding_bytes > (most ? most->padding_bytes : 0)) {
      most = tensor;
      link = PVA_LINK_ON(TENSOR, id, peak->tile);
    }
  }
  if (most && bytes >= peak->bytes / 20)
    pva_story_say(&verdict->story, link, _("At least %s of the peak is padding. %s has the most: %s"),
                  PVA_SIZE(MIN(bytes, peak->bytes)), most->name, most->padding);
}

static void say_peak(PvaReport *report, PvaVerdict *verdict) {
  g_autoptr(GError) error = NULL;
  g_autoptr(PvaPeak) compiled = pva_peak_new(report, verdict->worst_tile, &error);
  g_autoptr(PvaPeak) peak = compiled ? pva_model_peak_new(report, verdict->worst_tile, &error) : NULL;
  if (!peak) {
    pva_story_say(&verdict->story, PVA_NO_LINK, "%s", error->message);
    return;
  }
  verdict->peak_step = compiled->step;
  verdict->peak_bytes = compiled->bytes;
  verdict->model_peak_step = peak->step;
  verdict->model_peak_bytes = peak->bytes;
  g_autofree char *where = pva_peak_describe_step(report, peak);
  PvaLink step = PVA_LINK_ON(LIVENESS_STEP, peak->step, peak->tile);
  if (where)
    pva_story_say(&verdict->story, step, _("The model’s live memory peaks at %s at step %u, in %s."),
                  PVA_SIZE(peak->bytes), peak->step, where);
  else
    pva_story_say(&verdict->story, step, _("The model’s live memory peaks at %s at step %u."), PVA_SIZE(peak->bytes),
                  peak->step);
  if (!add_scopes(report, verdict, peak))
    add_holders(report, verdict, peak);
  say_padding(verdict, peak);
  say_profiler(verdict, compiled, peak);
}

static void free_verdict(gpointer data) {
  PvaVerdict *verdict = data;
  pva_story_clear(&verdict->story);
  g_free(verdict);
}

static gpointer load_verdict(PvaReport *report, GError **error) {
  g_autoptr(GError) absence = NULL;
  const PvaMemory *memory = pva_report_memory(report, &absence);
  if (!memory && !g_error_matches(absence, PVA_ERROR, PVA_ERROR_NOT_RECORDED)) {
    g_propagate_error(error, g_steal_pointer(&absence));
    return NULL;
  }
  PvaVerdict *verdict = g_new(PvaVerdict, 1);
  *verdict = (PvaVerdict){
      .capacity = pva_target_bytes_per_tile(pva_report_target(report)),
      .worst_tile = PVA_NONE,
      .bytes = PVA_MISSING,
      .bytes_with_gaps = PVA_MISSING,
      .peak_step = PVA_NONE,
      .peak_bytes = PVA_MISSING,
      .model_peak_step = PVA_NONE,
      .model_peak_bytes = PVA_MISSING,
  };
  pva_story_init(&verdict->story, PVA_UNIT_BYTES);
  verdict->story.limit = verdict->capacity;
  if (!memory || memory->totals[PVA_MEMORY_TOTAL_WITH_GAPS] == PVA_MISSING) {
    conclude(verdict, PVA_FIT_UNKNOWN, _("This report does not say whether the model fits"));
    pva_story_say(&verdict->story, PVA_NO_LINK, "%s", absence ? absence->message : _("It has no memory totals."));
    if (!pva_report_has(report, PVA_HAS_TRACE))
      pva_say_mapping(report, &verdict->story);
    return verdict;
  }
  verdict->n_tiles_over = memory->n_tiles_over;
  verdict->worst_tile = memory->worst_tile;
  verdict->bytes = memory->bytes[PVA_MEMORY_TOTAL][memory->worst_tile];
  verdict->bytes_with_gaps = memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][memory->worst_tile];
  say_fit(report, verdict, memory);
  say_peak(report, verdict);
  add_rest(verdict);
  if (!pva_report_has(report, PVA_HAS_TRACE))
    pva_say_mapping(report, &verdict->story);
  verdict->story.caption = pva_report_has(report, PVA_HAS_TILES)
                               ? pva_story_text(&verdict->story, _("What fills tile %u"), verdict->worst_tile)
                               : _("What is live at the peak");
  return verdict;
}

const PvaPart pva_verdict_part = {N_("Working out whether it fits"), load_verdict, free_verdict,
                                  .is_same_for_all_runs = TRUE};

const PvaVerdict *pva_report_verdict(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_verdict_part, error);
}
