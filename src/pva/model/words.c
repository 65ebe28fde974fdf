#include "pva/model/words.h"

static const struct {
  const char *of_ipus, *of_others;
} words[PVA_N_WORDS] = {
    [PVA_WORD_DEVICE] = {N_("IPU"), N_("Device")},
    [PVA_WORD_DEVICE_IN_SENTENCE] = {N_("IPU"), N_("device")},
    [PVA_WORD_DEVICES] = {N_("IPUs"), N_("Devices")},
    [PVA_WORD_ALL_DEVICES] = {N_("All IPUs"), N_("All Devices")},
    [PVA_WORD_BY_DEVICE] = {N_("By IPU"), N_("By device")},
    [PVA_WORD_WHOLE_MODEL] = {N_("Whole model"), N_("All devices")},
    [PVA_WORD_DEVICE_NUMBERED] = {N_("IPU %u"), N_("Device %u")},
    [PVA_WORD_TILE] = {N_("Tile"), N_("Device")},
    [PVA_WORD_TILE_NUMBERED] = {N_("Tile %u"), N_("Device %u")},
    [PVA_WORD_TILE_IN_SENTENCE] = {N_("tile"), N_("device")},
    [PVA_WORD_TILES] = {N_("Tiles"), N_("Devices")},
    [PVA_WORD_ALL_TILES] = {N_("All tiles"), N_("Total")},
    [PVA_WORD_VARIABLE] = {N_("Variable"), N_("Buffer")},
    [PVA_WORD_VARIABLES] = {N_("Variables"), N_("Buffers")},
    [PVA_WORD_ALL_VARIABLES] = {N_("All Variables"), N_("All Buffers")},
    [PVA_WORD_ADDRESS] = {N_("Address"), N_("Offset")},
    [PVA_WORD_MEMORY_PER_DEVICE] = {N_("Memory per IPU"), N_("Memory per device")},
    [PVA_WORD_MEMORY_PER_TILE] = {N_("Memory per tile"), N_("Memory per device")},
};

const char *pva_word(const PvaReport *report, PvaWord word) {
  return _(pva_report_target(report)->device.kind == PVA_DEVICE_IPU ? words[word].of_ipus : words[word].of_others);
}

PvaText pva_word_numbered(const PvaReport *report, PvaWord word, guint32 id) {
  PvaText title;
  g_snprintf(title.text, sizeof title.text, pva_word(report, word), id);
  return title;
}
