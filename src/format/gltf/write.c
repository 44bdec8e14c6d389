#include "format/formats.h"
#include "format/gltf/writer.h"
#include "platform/file.h"

static lk_status open_document(lk_gltf_writer *writer) {
  if (writer->asset->source) {
    return lk_blame(lk_json_parse(&writer->source->json, true, &writer->root, writer->error),
                    writer->error, "the source cannot be saved unchanged");
  }
  writer->root = json_object();
  json_t *about = lk_gltf_put(writer, writer->root, "asset", json_object());
  lk_gltf_put(writer, about, "version", json_string("2.0"));
  lk_gltf_put(writer, about, "generator", json_string("limbik " LK_VERSION));
  return LK_OK;
}

static lk_status warn_of_names(lk_gltf_writer *writer) {
  return writer->renamed ? lk_save_warn(writer->options, writer->error,
                                        "glTF holds names in UTF-8 alone: other names are "
                                        "taken to be in Windows-1252")
                         : LK_OK;
}

static lk_status run_stages(lk_gltf_writer *writer, lk_bytes *out) {
  static lk_status (*const stages[])(lk_gltf_writer *) = {open_document,       lk_gltf_fetch_linked,
                                                          lk_gltf_write_nodes, lk_gltf_write_skins,
                                                          lk_gltf_write_clips, warn_of_names};
  for (size_t i = 0; i < LK_COUNT(stages); i++) {
    LK_TRY(stages[i](writer));
    if (writer->failed) {
      return LK_ERROR_MEMORY;
    }
  }
  return writer->options->format == LK_FORMAT_GLB ? lk_gltf_pack_glb(writer, out)
                                                  : lk_gltf_pack_text(writer, out);
}

lk_status lk_gltf_write(lk_asset *asset, const lk_save_options *options, const char *path,
                        lk_bytes *out, lk_error *error) {
  static const lk_gltf_source no_source;
  const lk_allocator *allocator = lk_allocator_of(asset);
  lk_path folder;
  if (path) {
    LK_TRY(lk_path_real_folder(path, &folder, error));
  }
  lk_gltf_writer writer = {.asset = asset,
                           .source = asset->source ? asset->source : &no_source,
                           .options = options,
                           .folder = path ? folder.text : NULL,
                           .added = {.allocator = allocator},
                           .error = error};
  lk_status status = run_stages(&writer, out);
  for (size_t i = 0; i < writer.linked_count; i++) {
    lk_bytes_free(&writer.linked[i].bytes);
  }
  lk_free(allocator, writer.linked);
  lk_free(allocator, writer.node_index);
  lk_bytes_free(&writer.added);
  json_decref(writer.root);
  return writer.failed ? LK_OUT_OF_MEMORY(error) : status;
}
