// Walkers as Lua values.
#ifndef LK_BIND_API_WALKER_H
#define LK_BIND_API_WALKER_H

#include "bind/box.h"
#include "limbik/walker.h"

extern const lkb_type lkb_walker_type;

#endif
