// Stands in for what the build left out.
#include "format/formats.h"

#ifndef LK_WITH_GLTF
static lk_status without_gltf(lk_error *error) {
  return LK_BAD_FILE(error, "this build of limbik has no glTF; install Jansson (Debian: "
                            "libjansson-dev) and build with -DLIMBIK_GLTF=ON");
}

lk_status lk_gltf_read(lk_asset *asset, const char *bytes, size_t size, lk_error *error) {
  (void)asset, (void)bytes, (void)size;
  return without_gltf(error);
}

lk_status lk_gltf_write(lk_asset *asset, const lk_save_options *options, const char *path,
                        lk_bytes *out, lk_error *error) {
  (void)asset, (void)options, (void)path, (void)out;
  return without_gltf(error);
}
#endif
