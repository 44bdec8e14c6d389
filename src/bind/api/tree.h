#ifndef LK_BIND_API_TREE_H
#define LK_BIND_API_TREE_H

#include "bind/box.h"

extern const lkb_type lkb_tree_type;

#endif
