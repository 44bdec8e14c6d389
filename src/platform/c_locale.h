// For libraries that read and write numbers by the process's locale.
#ifndef LK_PLATFORM_C_LOCALE_H
#define LK_PLATFORM_C_LOCALE_H

#include <stdbool.h>

// Runs `job` with this thread, and no other, in the "C" locale. False when memory runs out.
bool lk_in_c_locale(void (*job)(void *data), void *data);

#endif
