/* GLib gives each test new folders, and leaks the names of the old ones on purpose. The linker sends the registration
 * of tests through these wrappers, which tell LeakSanitizer about those names and no others. */
#include <glib.h>
#include <sanitizer/lsan_interface.h>

void __wrap_g_test_add_data_func(const char *path, gconstpointer data, GTestDataFunc func);
void __wrap_g_test_add_func(const char *path, GTestFunc func);

/* GLib also leaks its first table of quarks on purpose, when it outgrows it. That is the first block of its size, and
 * is made before main(). A pointer to it from here keeps it reachable. */
#define FIRST_QUARKS_BYTES (2048 * sizeof(char *))
void __sanitizer_malloc_hook(const volatile void *block, size_t bytes);
void __sanitizer_malloc_hook(const volatile void *block, size_t bytes) {
  static const volatile void *volatile quarks;
  if (!quarks && bytes == FIRST_QUARKS_BYTES)
    quarks = block;
}

/* What an ignored list points to is ignored too. */
static void ignore_folders(void) {
  const void *names[] = {g_get_home_dir(),         g_get_user_cache_dir(),    g_get_user_config_dir(),
                         g_get_user_data_dir(),    g_get_user_state_dir(),    g_get_user_runtime_dir(),
                         g_get_system_data_dirs(), g_get_system_config_dirs()};
  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    __lsan_ignore_object(names[i]);
}

typedef struct {
  GTestFunc func;
  GTestDataFunc data_func;
  gconstpointer data;
} Test;

static void run(gconstpointer data) {
  const Test *test = data;
  ignore_folders();
  if (test->func)
    test->func();
  else
    test->data_func(test->data);
}

static void add(const char *path, Test test) {
  ignore_folders();
  g_test_add_data_func_full(path, g_memdup2(&test, sizeof test), run, g_free);
}

void __wrap_g_test_add_func(const char *path, GTestFunc func) {
  add(path, (Test){func});
}

void __wrap_g_test_add_data_func(const char *path, gconstpointer data, GTestDataFunc func) {
  add(path, (Test){NULL, func, data});
}
