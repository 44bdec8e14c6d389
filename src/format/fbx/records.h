#ifndef LK_FORMAT_FBX_RECORDS_H
#define LK_FORMAT_FBX_RECORDS_H

#include "format/asset.h"

// Fills in the asset from the module's output, which it does not trust to be whole or sound.
lk_status lk_fbx_read_records(lk_asset *asset, const lk_bytes *records, lk_error *error);

// Fails for an FBX that is cut short, some of which assimp reads as if they were whole.
lk_status lk_fbx_check_whole(const char *bytes, size_t size, lk_error *error);

#endif
