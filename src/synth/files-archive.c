#include "synth/files.h"

#include "synth/allocator.h"

#include <ar.h>
#include <elf.h>

enum { MACHINE_GRAPHCORE_IPU = 248 };

/* Section names, and where each starts. */
static const char names[36] = "\0.shstrtab\0.secondaryLower\0.text";
enum { NAME_STRINGS = 1, NAME_LOWEST = 11, NAME_TEXT = 27 };
#define LOWEST_BYTES 16

static void append_section(GByteArray *sections, Elf32_Shdr section) {
  /* Every field is 32 bits wide. */
  guint32 words[sizeof section / sizeof(guint32)];
  memcpy(words, &section, sizeof section);
  for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
    words[i] = GUINT32_TO_LE(words[i]);
  g_byte_array_append(sections, (const guint8 *)words, sizeof words);
}

/* As in a real executable, a small first section is followed by one that spans all the rest, gaps included. */
static void append_memory(GByteArray *sections, const SynthChip *chip, const SynthTileLayout *layout) {
  guint64 end_offset = 0;
  for (guint i = 0; i < layout->count; i++)
    end_offset = MAX(end_offset, layout->by_offset[i]->end_offset);
  const guint64 bounds[] = {0, MIN(LOWEST_BYTES, end_offset), end_offset};
  for (guint n = 0; n < 2 && bounds[n] < bounds[n + 1]; n++)
    append_section(sections, (Elf32_Shdr){.sh_name = n ? NAME_TEXT : NAME_LOWEST,
                                          .sh_type = SHT_NOBITS,
                                          .sh_flags = SHF_ALLOC | SHF_WRITE | (n ? SHF_EXECINSTR : 0),
                                          .sh_addr = chip->base_address + bounds[n],
                                          .sh_offset = sizeof(Elf32_Ehdr),
                                          .sh_size = bounds[n + 1] - bounds[n],
                                          .sh_addralign = SYNTH_ALIGNMENT_BYTES});
}

/* An image is its header, the section names and the section headers. */
static gboolean write_member(GOutputStream *stream, const char *name, const SynthChip *chip,
                             const SynthTileLayout *layout, GCancellable *cancellable, GError **error) {
  G_STATIC_ASSERT(sizeof names % 4 == 0);
  g_autoptr(GByteArray) sections = g_byte_array_new();
  append_section(sections, (Elf32_Shdr){0});
  append_section(sections, (Elf32_Shdr){.sh_name = NAME_STRINGS,
                                        .sh_type = SHT_STRTAB,
                                        .sh_offset = sizeof(Elf32_Ehdr),
                                        .sh_size = sizeof names,
                                        .sh_addralign = 1});
  append_memory(sections, chip, layout);
  Elf32_Ehdr header = {
      .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
      .e_type = GUINT16_TO_LE(ET_EXEC),
      .e_machine = GUINT16_TO_LE(MACHINE_GRAPHCORE_IPU),
      .e_version = GUINT32_TO_LE(EV_CURRENT),
      .e_entry = GUINT32_TO_LE(chip->base_address),
      .e_shoff = GUINT32_TO_LE(sizeof header + sizeof names),
      .e_ehsize = GUINT16_TO_LE(sizeof header),
      .e_shentsize = GUINT16_TO_LE(sizeof(Elf32_Shdr)),
      .e_shnum = GUINT16_TO_LE(sections->len / sizeof(Elf32_Shdr)),
      .e_shstrndx = GUINT16_TO_LE(1),
  };

  g_autoptr(GString) member = g_string_new(NULL);
  g_string_printf(member, "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG, name, 0, 0, 0, 644,
                  sizeof header + sizeof names + sections->len);
  g_string_append_len(member, (const char *)&header, sizeof header);
  g_string_append_len(member, names, sizeof names);
  g_string_append_len(member, (const char *)sections->data, sections->len);
  return g_output_stream_write_all(stream, member->str, member->len, NULL, cancellable, error);
}

gboolean synth_write_archive(SynthModel *model, GOutputStream *stream, GCancellable *cancellable, GError **error) {
  if (!g_output_stream_write_all(stream, ARMAG, SARMAG, NULL, cancellable, error))
    return FALSE;
  for (guint ipu = 0; ipu < model->ipus * model->settings.replicas; ipu++) {
    g_autoptr(SynthAllocator) allocator = synth_allocator_new(model, ipu % model->ipus);
    for (guint tile = 0; tile < model->tiles; tile++) {
      SynthTileLayout layout = synth_allocator_place(allocator, tile);
      g_autofree char *name = g_strdup_printf("t_%u.elf/", ipu * model->tiles + tile);
      if (!write_member(stream, name, model->chip, &layout, cancellable, error))
        return FALSE;
    }
  }
  return write_member(stream, "ipu_host_0.elf/", model->chip, &(SynthTileLayout){0}, cancellable, error);
}
