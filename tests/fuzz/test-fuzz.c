/* Each fuzz target, on its seeds and on a fixed series of mutations of them. */
#include "fuzz/target.h"
#include "support/support.h"

#define N_ROUNDS 60

static void mutate(GByteArray *input, GRand *random) {
  static const char *const words[] = {"-1", "99999999999999999999", "4294967295", "\xff\xff\xff\xff", "{", "(", "\"",
                                      "\n"};
  guint place = g_rand_int_range(random, 0, input->len);
  guint length = g_rand_int_range(random, 1, MIN(input->len - place, 40) + 1);
  const char *word = words[g_rand_int_range(random, 0, G_N_ELEMENTS(words))];
  switch (g_rand_int_range(random, 0, 6)) {
  case 0:
    g_byte_array_remove_range(input, place, length);
    break;
  case 1:
    memmove(input->data + g_rand_int_range(random, 0, input->len - length + 1), input->data + place, length);
    break;
  case 2:
    g_array_insert_vals((GArray *)input, place, word, strlen(word));
    break;
  default:
    input->data[place] = g_rand_int(random);
  }
}

static void test_target_survives(gconstpointer data) {
  const FuzzTarget *target = data;
  const char *folder = test_folder();
  g_autoptr(GPtrArray) seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  target->prepare(folder, seeds);
  guint n_accepted = 0;
  for (guint round = 0; round < N_ROUNDS; round++) {
    g_autoptr(GByteArray) input = g_bytes_unref_to_array(g_bytes_ref(seeds->pdata[round % seeds->len]));
    for (guint n = round < seeds->len ? 0 : 1 + round % 4; n > 0 && input->len > 0; n--)
      mutate(input, random);
    n_accepted += target->run(folder, input->data, input->len);
  }
  g_assert_cmpuint(n_accepted, >, 0);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  for (guint n = 0; fuzz_target(n); n++) {
    g_autofree char *name = g_strconcat("/fuzz/survives-mutations/", fuzz_target(n)->name, NULL);
    g_test_add_data_func(name, fuzz_target(n), test_target_survives);
  }
  return g_test_run();
}
