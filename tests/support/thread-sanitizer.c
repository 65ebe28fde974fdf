/* GLib locks with futexes and is not instrumented, so ThreadSanitizer cannot see the order that it imposes. The linker
 * sends our calls through these wrappers, which state that order and no more. meson.build lists their names. */
#include <glib-object.h>
#include <sanitizer/tsan_interface.h>

#define WRAP(type, name, ...)                                                                                          \
  type __real_##name(__VA_ARGS__);                                                                                     \
  type __wrap_##name(__VA_ARGS__);                                                                                     \
  type __wrap_##name(__VA_ARGS__)

WRAP(void, g_mutex_lock, GMutex *mutex) {
  __real_g_mutex_lock(mutex);
  __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex) {
  __tsan_release(mutex);
  __real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, GCond *condition, GMutex *mutex) {
  __tsan_release(mutex);
  __real_g_cond_wait(condition, mutex);
  __tsan_acquire(mutex);
}

WRAP(void, g_async_queue_push, GAsyncQueue *queue, gpointer item) {
  __tsan_release(item);
  __real_g_async_queue_push(queue, item);
}

WRAP(gpointer, g_async_queue_try_pop, GAsyncQueue *queue) {
  gpointer item = __real_g_async_queue_try_pop(queue);
  if (item)
    __tsan_acquire(item);
  return item;
}

WRAP(gboolean, g_once_init_enter, void *location) {
  gboolean is_first = __real_g_once_init_enter(location);
  __tsan_acquire(location);
  return is_first;
}

WRAP(void, g_once_init_leave, void *location, gsize value) {
  __tsan_release(location);
  __real_g_once_init_leave(location, value);
}

typedef struct {
  GCallback func;
  gpointer data;
  gpointer token;
} Call;

static gpointer run_once(gpointer data) {
  Call *call = data;
  gpointer result = ((GThreadFunc)call->func)(call->data);
  __tsan_release(call->token);
  return result;
}

WRAP(gpointer, g_once_impl, GOnce *once, GThreadFunc func, gpointer data) {
  gpointer result = __real_g_once_impl(once, run_once, &(Call){G_CALLBACK(func), data, (gpointer)&once->status});
  __tsan_acquire((gpointer)&once->status);
  return result;
}

static _Thread_local GDestroyNotify clear_box;

static void acquire_and_clear(gpointer box) {
  __tsan_acquire(box);
  if (clear_box)
    clear_box(box);
}

WRAP(void, g_atomic_rc_box_release_full, gpointer box, GDestroyNotify clear) {
  __tsan_release(box);
  clear_box = clear;
  __real_g_atomic_rc_box_release_full(box, acquire_and_clear);
}

WRAP(void, g_atomic_rc_box_release, gpointer box) {
  __wrap_g_atomic_rc_box_release_full(box, NULL);
}

static void run_task(gpointer task, gpointer func) {
  __tsan_acquire(task);
  ((GFunc)func)(task, NULL);
}

WRAP(GThreadPool *, g_thread_pool_new, GFunc func, gpointer data, int n_threads, gboolean is_exclusive,
     GError **error) {
  g_assert_null(data);
  return __real_g_thread_pool_new(run_task, func, n_threads, is_exclusive, error);
}

WRAP(gboolean, g_thread_pool_push, GThreadPool *pool, gpointer task, GError **error) {
  __tsan_release(task);
  return __real_g_thread_pool_push(pool, task, error);
}

static gboolean run_idle(gpointer data) {
  __tsan_acquire(data);
  Call *call = data;
  return ((GSourceFunc)call->func)(call->data);
}

WRAP(guint, g_idle_add_full, int priority, GSourceFunc func, gpointer data, GDestroyNotify notify) {
  g_assert_null(notify);
  Call *call = g_new(Call, 1);
  *call = (Call){G_CALLBACK(func), data};
  __tsan_release(call);
  return __real_g_idle_add_full(priority, run_idle, call, g_free);
}
