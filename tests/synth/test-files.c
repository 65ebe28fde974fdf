/* debug.cbor and archive.a, read back with libcbor and libelf. */
#include "report.h"

#include <cbor.h>
#include <libelf.h>

static char *text_of(const cbor_item_t *item) {
  return cbor_string_length(item) > 0 ? g_strndup((const char *)cbor_string_handle(item), cbor_string_length(item))
                                      : g_strdup("");
}

static const cbor_item_t *lookup(const cbor_item_t *map, const char *key) {
  for (gsize i = 0; i < cbor_map_size(map); i++) {
    g_autofree char *candidate = text_of(cbor_map_handle(map)[i].key);
    if (g_str_equal(candidate, key))
      return cbor_map_handle(map)[i].value;
  }
  return NULL;
}

static gint64 number_at(const cbor_item_t *map, const char *key) {
  return lookup(map, key) != NULL ? cbor_get_int(lookup(map, key)) : 0;
}

static void insert_context(const Report *report, const cbor_item_t *context, const cbor_item_t *strings) {
  g_autofree char *layer = text_of(lookup(context, "layer"));
  g_autofree char *name = text_of(cbor_array_handle(strings)[number_at(context, "name")]);
  const cbor_item_t *shape = lookup(context, "shape");
  gint64 bytes = 0;
  if (shape != NULL && cbor_isa_array(shape)) {
    g_autofree char *type = text_of(lookup(context, "type"));
    bytes = g_str_equal(type, "half") ? 2 : 4;
    for (gsize i = 0; i < cbor_array_size(shape); i++)
      bytes *= cbor_get_int(cbor_array_handle(shape)[i]);
  }
  char *sql = sqlite3_mprintf("INSERT INTO contexts VALUES (%lld, %lld, %Q, %Q, %lld)", number_at(context, "id"),
                              number_at(context, "parentId"), layer, name, bytes);
  assert_no_rows(report, sql);
  sqlite3_free(sql);
}

/* Puts debug.cbor into a table, in the file's order. */
static void load_contexts(const Report *report) {
  g_autoptr(GBytes) bytes = report_file(report, "debug.cbor");
  struct cbor_load_result result;
  cbor_item_t *root = cbor_load(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &result);
  g_assert_nonnull(root);
  g_assert_cmpuint(result.read, ==, g_bytes_get_size(bytes));
  const cbor_item_t *contexts = lookup(root, "contexts");
  g_assert_true(cbor_array_is_indefinite(contexts));
  assert_no_rows(report, "CREATE TEMP TABLE contexts (id UNIQUE, parent, layer, name, bytes)");
  for (gsize i = 0; i < cbor_array_size(contexts); i++)
    insert_context(report, cbor_array_handle(contexts)[i], lookup(root, "stringTable"));
  cbor_decref(&root);
}

static void test_contexts_describe_the_variables(void) {
  g_autoptr(Report) report = report_new("plant=oversized plant=long-lived debug-detail=1");
  load_contexts(report);
  assert_no_rows(report, "SELECT c.id FROM contexts c LEFT JOIN contexts p ON p.id = c.parent"
                         "  WHERE c.parent != 0 AND (p.id IS NULL OR p.rowid < c.rowid)");
  assert_no_rows(report, "SELECT debug_id FROM programs UNION SELECT debug_id FROM compute_sets "
                         "EXCEPT SELECT id FROM contexts EXCEPT SELECT 0");
  assert_no_rows(report, "SELECT u.name, value FROM unlowered_vars u JOIN debug_ids ON variable_id = u.id,"
                         "  json_each(plain(ids)) WHERE value != 0 EXCEPT SELECT name, id FROM contexts");
  assert_no_rows(report, "SELECT name, bytes FROM contexts WHERE bytes > 0 AND name != 'slice0' "
                         "EXCEPT SELECT name, bytes FROM named_bytes WHERE tile IS NULL");
}

static void test_each_framework_has_its_layers(void) {
  static const char *const cases[][2] = {
      {"framework=none", "poplar,poplibs,poplibs"},
      {"framework=tensorflow", "poplar,poplibs,poplibs,poplar_driver,hloinstruction,xla_op"},
      {"framework=popart", "poplar,poplibs,poplibs,popart,onnx,popartbuilder"},
      {"framework=poptorch", "poplar,poplibs,poplibs,popart,onnx,popartbuilder,poptorch"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Report) report = report_new(cases[i][0]);
    load_contexts(report);
    assert_text(report,
                "WITH RECURSIVE chain AS (SELECT * FROM contexts WHERE name = 'layer_0/attention/qkv/Conv_1/Convolve'"
                "  UNION ALL SELECT c.* FROM contexts c JOIN chain ON c.id = chain.parent) SELECT layer FROM chain",
                cases[i][1]);
  }
}

static void assert_image_matches_tile(const Report *report, Elf *image, guint tile) {
  gint64 bytes = 0;
  gint64 end_address = 0;
  for (Elf_Scn *section = elf_nextscn(image, NULL); section != NULL; section = elf_nextscn(image, section)) {
    const Elf32_Shdr *header = elf32_getshdr(section);
    if (header->sh_flags & SHF_ALLOC) {
      bytes += header->sh_size;
      end_address = MAX(end_address, header->sh_addr + header->sh_size);
    }
  }
  g_autofree char *sql = g_strdup_printf("SELECT total_including_gaps FROM memory_by_tile WHERE tile = %u", tile);
  g_autofree char *expected = g_strdup_printf("%" G_GINT64_FORMAT, bytes);
  g_assert_cmpint(bytes, ==, end_address - 0x4c000);
  assert_text(report, sql, expected);
}

static void test_archive_agrees_with_tile_memory(void) {
  g_autoptr(Report) report = report_new("archive=1 tiles=16 replicas=2");
  gsize size = 0;
  g_autofree char *contents = g_bytes_unref_to_data(report_file(report, "archive.a"), &size);
  elf_version(EV_CURRENT);
  Elf *archive = elf_memory(contents, size);
  for (guint tile = 0; tile < 64; tile++) {
    Elf *image = elf_begin(-1, ELF_C_READ_MMAP, archive);
    g_autofree char *name = g_strdup_printf("t_%u.elf", tile);
    g_assert_nonnull(image);
    g_assert_cmpstr(elf_getarhdr(image)->ar_name, ==, name);
    assert_image_matches_tile(report, image, tile);
    elf_next(image);
    elf_end(image);
  }
  elf_end(archive);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/synth/contexts-describe-the-variables", test_contexts_describe_the_variables);
  g_test_add_func("/synth/each-framework-has-its-layers", test_each_framework_has_its_layers);
  g_test_add_func("/synth/archive-agrees-with-tile-memory", test_archive_agrees_with_tile_memory);
  return g_test_run();
}
