#include "source/module.h"

#include <utime.h>

const char *test_module(const char *folder, const char *file, const char *calls) {
  g_autoptr(GString) text =
      g_string_new("HloModule m, is_scheduled=true\n\nENTRY main {\n  %x0 = f32[4,4] parameter(0)\n");
  g_auto(GStrv) list = g_strsplit(calls, " ", -1);
  for (guint i = 0; list[i]; i++) {
    g_auto(GStrv) call = g_strsplit(list[i], ":", 2);
    g_string_append_printf(text, "  %s%%x%u = f32[4,4] %s(%%x%u", list[i + 1] ? "" : "ROOT ", i + 1, call[0], i);
    if (g_str_equal(call[0], "dot"))
      g_string_append(text, ", %x0), lhs_contracting_dims={1}, rhs_contracting_dims={0}");
    else
      g_string_append(text, ")");
    g_string_append_printf(text, ", metadata={op_name=\"f/%s\" source_file=\"%s\" source_line=%s}\n", call[0], file,
                           call[1]);
  }
  /* A number after a dot is a counter, which names lose when they are compared. */
  g_string_replace(g_string_append(text, "}\n"), "%x", "%x.", 0);
  return test_write(folder, "model.hlo", text->str, -1);
}

void test_set_age(const char *path, int seconds) {
  time_t then = time(NULL) + seconds;
  g_assert_cmpint(utime(path, &(struct utimbuf){then, then}), ==, 0);
}
