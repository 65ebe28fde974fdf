/* Parsers of single values and small files, each with a property that its result must have. */
#include "fuzz/target.h"
#include "pva/formats/poplar/profile/blob.h"
#include "pva/io/json-file.h"
#include "pva/model/target.h"

#define N_IPUS 24

static void prepare_blob(const char *folder, GPtrArray *seeds) {
  fuzz_add_text(seeds, "\x02\x85\x0b\xc0");
  fuzz_add_text(seeds, "\x05\x86\x87\x85\x81\x82");
}

/* The first byte is the count. The two decoders must agree. */
static gboolean run_blob(const char *folder, const guint8 *data, gsize length) {
  gboolean is_accepted = FALSE;
  for (PopEncoding encoding = POP_PLAIN; length > 0 && encoding <= POP_EITHER; encoding++) {
    PopBlob blob = {data + 1, length - 1};
    guint32 count = data[0];
    g_autofree gint64 *values = g_new(gint64, count);
    g_auto(PvaPerTile) spans = {0};
    gboolean is_sound = pop_blob_decode(blob, encoding, count, values);
    g_assert_cmpint(pop_blob_append_spans(blob, encoding, 0, count, &spans), ==, is_sound);
    for (guint32 tile = 0; is_sound && tile < count; tile++)
      g_assert_cmpint(pva_per_tile_sum_range(&spans, tile, tile + 1), ==, values[tile]);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint32));
    pop_blob_append_ids(blob, encoding, count, ids);
    g_assert_cmpuint(ids->len, <=, count);
    is_accepted |= is_sound;
  }
  return is_accepted;
}

static void prepare_list(const char *folder, GPtrArray *seeds) {
  fuzz_add_text(seeds, "0-3,17");
  fuzz_add_text(seeds, "1471; 9 – 5 2");
}

/* A set survives being printed and read again, and an order has every IPU once. */
static gboolean run_list(const char *folder, const guint8 *data, gsize length) {
  g_autofree char *text = g_strndup((const char *)data, length);
  g_autofree guint32 *order = pva_target_parse_ipu_order(&(PvaTarget){.n_devices = N_IPUS}, text, NULL);
  guint32 seen = 0;
  for (guint i = 0; order && i < N_IPUS; i++)
    seen |= 1U << order[i];
  g_assert_true(!order || seen == (1U << N_IPUS) - 1);
  g_autoptr(PvaIdSet) set = pva_id_set_parse(text, 1472, "tile", NULL);
  if (!set)
    return FALSE;
  g_autofree char *printed = pva_id_set_to_string(set);
  g_autoptr(PvaIdSet) again = pva_id_set_parse(printed, 1472, "tile", NULL);
  g_assert_cmpmem(set->ranges, set->n_ranges * sizeof(PvaRange), again->ranges, again->n_ranges * sizeof(PvaRange));
  g_assert_cmpuint(set->n_ids, <=, 1472);
  return TRUE;
}

static void prepare_json(const char *folder, GPtrArray *seeds) {
  fuzz_add_text(seeds, "\xef\xbb\xbf{\"a\": [1, 2.5e3, null, {\"b\": \"\\u00e9\"}], \"c\": {}}");
  g_ptr_array_add(seeds, g_bytes_new("\xff\xfe[\0001\0]\0", 8));
}

static gboolean run_json(const char *folder, const guint8 *data, gsize length) {
  static const PvaColumn columns[] = {{"name", "Name", PVA_UNIT_TEXT}, {"value", "Value", PVA_UNIT_TEXT}};
  g_autofree char *path = g_build_filename(folder, "app.json", NULL);
  fuzz_write(folder, "app.json", data, length);
  g_autoptr(json_object) value = pva_json_read(path, NULL);
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  pva_json_add_rows(value, table, 0);
  return value != NULL;
}

const FuzzTarget fuzz_value_targets[] = {
    {"blob", prepare_blob, run_blob},
    {"tile-list", prepare_list, run_list},
    {"json", prepare_json, run_json},
    {NULL},
};
