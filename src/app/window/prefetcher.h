/* Loads the parts that a session's other pages need, once the page in view has its answers. */
#pragma once

#include "reports/session.h"

typedef struct TsPrefetcher TsPrefetcher;

TsPrefetcher *ts_prefetcher_new(void);
void ts_prefetcher_free(TsPrefetcher *prefetcher);
/* Stops, and starts over for `session` unless that is NULL. The session must last until the next call. */
void ts_prefetcher_follow(TsPrefetcher *prefetcher, TsSession *session);
