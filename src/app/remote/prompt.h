/* Puts the questions of ssh to the user in dialogs. */
#pragma once

/* From now on. main() must begin with pva_askpass_intercept(). */
void ts_prompt_in_dialogs(void);
