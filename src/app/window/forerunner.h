/* Has the loader work ahead for a session's other pages, once the page in view has its answers. */
#pragma once

#include "reports/session.h"

typedef struct TsForerunner TsForerunner;

TsForerunner *ts_forerunner_new(void);
void ts_forerunner_free(TsForerunner *forerunner);
/* Stops, and starts over for `session` unless that is NULL. The session must last until the next call. */
void ts_forerunner_follow(TsForerunner *forerunner, TsSession *session);
