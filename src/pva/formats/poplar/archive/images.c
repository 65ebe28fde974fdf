#include "pva/formats/poplar/archive/images.h"

#include <ar.h>
#include <libelf.h>

#include "pva/io/file.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

guint32 pop_image_tile(const char *name) {
  if (!name || !g_str_has_prefix(name, "t_") || !g_ascii_isdigit(name[2]))
    return PVA_NONE;
  char *end;
  guint64 tile = g_ascii_strtoull(name + 2, &end, 10);
  return g_str_equal(end, ".elf") ? MIN(tile, POP_MAX_TILES) : PVA_NONE;
}

gboolean pop_image_read_sections(Elf *image, PvaVariables *variables) {
  const Elf32_Ehdr *header = elf_kind(image) == ELF_K_ELF ? elf32_getehdr(image) : NULL;
  size_t names = 0;
  size_t n_sections = 0;
  if (!header || elf_getshdrnum(image, &n_sections) != 0 || n_sections == 0 || elf_getshdrstrndx(image, &names) != 0)
    return FALSE;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(image, section));) {
    const Elf32_Shdr *facts = elf32_getshdr(section);
    if (!facts)
      return FALSE;
    if (!(facts->sh_flags & SHF_ALLOC) || facts->sh_size == 0)
      continue;
    const char *name = variables->strings ? elf_strptr(image, names, facts->sh_name) : NULL;
    PvaVariable variable = {
        .id = elf_ndxscn(section),
        .category = PVA_NONE,
        .live_class = PVA_NONE,
        .tensor = PVA_NONE,
        .flags = (facts->sh_flags & SHF_EXECINSTR ? PVA_VARIABLE_EXECUTABLE : 0) |
                 (facts->sh_flags & SHF_WRITE ? 0 : PVA_VARIABLE_CONSTANT),
        .alignment = facts->sh_addralign,
        .offset = facts->sh_addr,
        .bytes = facts->sh_size,
        .name = name ? pva_strings_keep(variables->strings, name) : "",
    };
    g_array_append_val(variables->variables, variable);
  }
  return TRUE;
}

static void add_image(PopImages *images, Elf *member, guint32 tile) {
  g_autoptr(GArray) sections = g_array_new(FALSE, FALSE, sizeof(PvaVariable));
  PvaVariables variables = {tile, sections, NULL};
  g_array_set_size(images->images, MAX(images->images->len, tile + 1));
  PopImage *image = &g_array_index(images->images, PopImage, tile);
  if (image->header_offset || !pop_image_read_sections(member, &variables)) {
    images->n_damaged++;
    return;
  }
  *image = (PopImage){elf_getbase(member) - (gint64)sizeof(struct ar_hdr), 0};
  for (guint i = 0; i < sections->len; i++) {
    const PvaVariable *section = pva_variables_nth(&variables, i);
    image->end_address = MAX(image->end_address, section->offset + section->bytes);
    if (images->low_address == PVA_MISSING || section->offset < images->low_address)
      images->low_address = section->offset;
  }
  images->n_sections += sections->len;
}

static gboolean scan(PopImages *images, GError **error) {
  const char *name = pva_file_name(images->file);
  g_autoptr(Elf) archive = elf_begin(images->fd, ELF_C_READ, NULL);
  if (elf_kind(archive) != ELF_K_AR)
    return pva_fail(error, PVA_ERROR_DAMAGED, _("“%s” is not an ar archive. Copy it again, or compile again."), name);
  gint64 reached = SARMAG;
  guint32 n_images = 0;
  gboolean is_last_damaged = FALSE;
  for (Elf_Cmd command = ELF_C_READ; command != ELF_C_NULL;) {
    g_autoptr(Elf) member = elf_begin(images->fd, command, archive);
    const Elf_Arhdr *header = member ? elf_getarhdr(member) : NULL;
    if (!header || header->ar_size < 0 || elf_getbase(member) <= reached)
      break;
    reached = elf_getbase(member) + header->ar_size;
    guint32 tile = pop_image_tile(header->ar_name);
    if (tile == POP_MAX_TILES)
      return pva_fail(error, PVA_ERROR_LIMIT, _("“%s” has a tile beyond the %d IPUs that Tilescope can open."), name,
                      PVA_MAX_IPUS);
    guint32 n_damaged = images->n_damaged;
    if (tile != PVA_NONE) {
      add_image(images, member, tile);
      n_images++;
    }
    is_last_damaged = images->n_damaged > n_damaged;
    command = elf_next(member);
  }
  /* Members are padded to an even length, and libelf shortens the last to what is left of the file. */
  images->is_cut_off = is_last_damaged || ABS(reached - pva_file_size(images->file)) > 1;
  if (n_images > images->n_damaged)
    return pva_file_check(images->file, error);
  if (n_images > 0 || images->is_cut_off)
    return pva_fail(error, PVA_ERROR_DAMAGED,
                    _("“%s” is damaged: no tile’s image can be read. Copy it again, or compile again."), name);
  return pva_fail(error, PVA_ERROR_NOT_A_REPORT,
                  _("“%s” holds no tile images (t_0.elf and so on). Open the archive.a that Poplar writes with the "
                    "engine option autoReport.outputArchive set to true."),
                  name);
}

void pop_start_libelf(void) {
  static gsize is_ready;
  if (g_once_init_enter(&is_ready)) {
    elf_version(EV_CURRENT);
    g_once_init_leave(&is_ready, 1);
  }
}

PopImages *pop_images_open(const char *path, GError **error) {
  pop_start_libelf();
  g_autoptr(PopImages) images = g_new0(PopImages, 1);
  images->images = g_array_new(FALSE, TRUE, sizeof(PopImage));
  images->low_address = PVA_MISSING;
  if (!(images->file = pva_file_open(path, error)))
    return NULL;
  if ((images->fd = pva_file_descriptor(images->file, error)) < 0)
    return NULL;
  return scan(images, error) ? g_steal_pointer(&images) : NULL;
}

void pop_images_free(PopImages *images) {
  pva_file_unref(images->file);
  g_array_unref(images->images);
  g_free(images);
}

gboolean pop_images_read_sections(const PopImages *images, PvaVariables *variables, GError **error) {
  gint64 offset = g_array_index(images->images, PopImage, variables->tile).header_offset;
  g_autoptr(Elf) archive = offset ? elf_begin(images->fd, ELF_C_READ, NULL) : NULL;
  g_autoptr(Elf) member =
      archive && elf_rand(archive, offset) == (size_t)offset ? elf_begin(images->fd, ELF_C_READ, archive) : NULL;
  gboolean is_read = member && pop_image_read_sections(member, variables);
  if (!pva_file_check(images->file, error))
    return FALSE;
  return is_read || pva_fail(error, PVA_ERROR_DAMAGED, _("“%s” has no readable image of tile %u. Copy it again."),
                             pva_file_name(images->file), variables->tile);
}
