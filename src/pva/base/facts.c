#include "pva/base/facts.h"

#define ABSENT PVA_NUMBER(PVA_MISSING)

PvaFacts *pva_facts_new(void) {
  PvaFacts *facts = g_atomic_rc_box_new0(PvaFacts);
  facts->facts = g_array_new(FALSE, FALSE, sizeof(PvaFact));
  facts->strings = pva_strings_new();
  return facts;
}

PvaFacts *pva_facts_ref(const PvaFacts *facts) {
  return g_atomic_rc_box_acquire((PvaFacts *)facts);
}

static void clear(gpointer data) {
  PvaFacts *facts = data;
  g_array_unref(facts->facts);
  pva_strings_free(facts->strings);
}

void pva_facts_unref(PvaFacts *facts) {
  if (facts)
    g_atomic_rc_box_release_full(facts, clear);
}

static PvaFact *insert(PvaFacts *facts, guint position, PvaFact fact) {
  fact.label = pva_strings_keep(facts->strings, fact.label);
  fact.value.text = pva_strings_keep(facts->strings, fact.value.text);
  fact.other.text = pva_strings_keep(facts->strings, fact.other.text);
  g_array_insert_val(facts->facts, position, fact);
  return &g_array_index(facts->facts, PvaFact, position);
}

PvaFact *pva_facts_number(PvaFacts *facts, const char *label, PvaUnit unit, gint64 number) {
  return insert(facts, facts->facts->len, (PvaFact){label, unit, PVA_NUMBER(number), ABSENT, PVA_NO_LINK});
}

PvaFact *pva_facts_text(PvaFacts *facts, const char *label, const char *text) {
  return insert(facts, facts->facts->len, (PvaFact){label, PVA_UNIT_TEXT, PVA_TEXT(text), ABSENT, PVA_NO_LINK});
}

PvaFact *pva_facts_printf(PvaFacts *facts, const char *label, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_autofree char *text = g_strdup_vprintf(format, args);
  va_end(args);
  return pva_facts_text(facts, label, text);
}

PvaFact *pva_facts_heading(PvaFacts *facts, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_autofree char *title = g_strdup_vprintf(format, args);
  va_end(args);
  PvaFact *fact = pva_facts_text(facts, title, NULL);
  fact->is_heading = TRUE;
  return fact;
}

const char *pva_fact_format(const PvaFact *fact, PvaCell cell, PvaText *buffer) {
  if (cell.text)
    return cell.text;
  if (cell.number == PVA_MISSING)
    return fact->label ? _("not recorded") : "";
  *buffer = pva_full(fact->unit, cell.number);
  return buffer->text;
}

gboolean pva_fact_differs(const PvaFact *fact) {
  return fact->value.number != fact->other.number || g_strcmp0(fact->value.text, fact->other.text) != 0;
}

/* The first fact like `like` from `start` on that has no partner yet. A plain fact is sought in its section only;
 * `end` gets where the search stopped. */
static PvaFact *find_partner(PvaFacts *joined, GHashTable *paired, const PvaFact *like, guint start, guint *end) {
  for (*end = start; *end < joined->facts->len; ++*end) {
    PvaFact *fact = &g_array_index(joined->facts, PvaFact, *end);
    if (fact->is_heading && !like->is_heading)
      break;
    gboolean is_free = fact->is_heading ? !g_hash_table_contains(paired, fact->label)
                                        : !fact->other.text && fact->other.number == PVA_MISSING;
    if (is_free && fact->is_heading == like->is_heading && g_strcmp0(fact->label, like->label) == 0)
      return fact;
  }
  return NULL;
}

PvaFacts *pva_facts_join(const PvaFacts *a, const PvaFacts *b) {
  PvaFacts *joined = pva_facts_new();
  g_autoptr(GHashTable) paired = g_hash_table_new(g_str_hash, g_str_equal);
  joined->is_comparison = TRUE;
  for (guint i = 0; a && i < a->facts->len; i++)
    insert(joined, i, *pva_facts_nth(a, i));
  guint section = 0;
  for (guint i = 0; b && i < b->facts->len; i++) {
    PvaFact fact = *pva_facts_nth(b, i);
    guint position;
    PvaFact *partner = find_partner(joined, paired, &fact, fact.is_heading ? 0 : section, &position);
    if (!partner) {
      partner = insert(joined, position, fact);
      partner->value = ABSENT;
      partner->link.side = 1;
    }
    partner->other = (PvaCell){pva_strings_keep(joined->strings, fact.value.text), fact.value.number};
    if (fact.is_heading) {
      g_hash_table_add(paired, (gpointer)partner->label);
      section = position + 1;
    }
  }
  return joined;
}

void pva_facts_append(PvaFacts *facts, const PvaFacts *more) {
  for (guint i = 0; i < more->facts->len; i++) {
    PvaFact fact = *pva_facts_nth(more, i);
    fact.label = pva_strings_keep(facts->strings, fact.label);
    fact.value.text = pva_strings_keep(facts->strings, fact.value.text);
    fact.other.text = pva_strings_keep(facts->strings, fact.other.text);
    g_array_append_val(facts->facts, fact);
  }
}
