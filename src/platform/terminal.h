#ifndef LK_PLATFORM_TERMINAL_H
#define LK_PLATFORM_TERMINAL_H

#include <stdbool.h>

bool lk_stderr_is_terminal(void);

#endif
