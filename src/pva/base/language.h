/* The user's language, and where a program finds the data that was installed or built with it. */
#pragma once

#include "pva/base/basics.h"

/* Call first in main(). */
void pva_language_init(void);
/* A folder of the build that the running program lies in, such as "po"; NULL once it is installed. */
char *pva_build_folder(const char *name);
