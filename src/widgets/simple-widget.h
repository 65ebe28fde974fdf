/* Defines a widget type that only adds fields and signals to its parent, such as a page or a part of one. Its
 * constructor sets the fields. */
#pragma once

#include <glib-object.h>

typedef struct {
  const char *name;
  GType parameters[2];
} TsSignal;

/* In place of G_DEFINE_FINAL_TYPE(). `clear` frees the fields after the children are gone, and may be NULL. Any further
 * arguments are TsSignal. */
#define TS_DEFINE_WIDGET(Type, prefix, PARENT_TYPE, clear, ...)                                                        \
  G_DEFINE_FINAL_TYPE(Type, prefix, PARENT_TYPE)                                                                       \
  static void prefix##_finalize(GObject *object) {                                                                     \
    void (*clear_fields)(Type *) = clear; /* NOLINT(bugprone-macro-parentheses) */                                     \
    if (clear_fields)                                                                                                  \
      clear_fields((Type *)object);                                                                                    \
    G_OBJECT_CLASS(prefix##_parent_class)->finalize(object);                                                           \
  }                                                                                                                    \
  static void prefix##_class_init(Type##Class *klass) {                                                                \
    static const TsSignal signals[] = {{NULL}, __VA_ARGS__};                                                           \
    G_OBJECT_CLASS(klass)->finalize = prefix##_finalize;                                                               \
    for (const TsSignal *s = signals + 1; s < signals + G_N_ELEMENTS(signals); s++)                                    \
      g_signal_new(s->name, G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,             \
                   !!s->parameters[0] + !!s->parameters[1], s->parameters[0], s->parameters[1]);                       \
  }                                                                                                                    \
  static void prefix##_init(Type *self) { /* NOLINT(bugprone-macro-parentheses) */                                     \
  }
