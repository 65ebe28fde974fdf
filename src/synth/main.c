/* tilescope-synth: writes a synthetic report from the command line. */
#include "synth/synth.h"

#include <locale.h>

static const char usage[] = "Usage: tilescope-synth OUT_DIR [key=value ...]\n"
                            "Writes a synthetic Poplar report. docs/synthetic-reports.md lists the settings.\n";

int main(int argc, char **argv) {
  setlocale(LC_CTYPE, "");
  if (argc > 1 && (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h"))) {
    g_print("%s", usage);
    return 0;
  }
  /* A setting as the first argument means that the folder was forgotten. */
  if (argc < 2 || argv[1][0] == '-' || (strchr(argv[1], '=') != NULL && strchr(argv[1], '/') == NULL)) {
    g_printerr("%s", usage);
    return 2;
  }

  g_autofree char *settings = g_strjoinv(" ", argv + 2);
  g_autoptr(GError) error = NULL;
  if (!synth_write_report(argv[1], settings, NULL, &error)) {
    g_printerr("tilescope-synth: %s\n", error->message);
    return 2;
  }
  return 0;
}
