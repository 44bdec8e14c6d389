#!/usr/bin/env bash
# Cross-builds the C library and runs its tests: for Windows under Wine, and for 64-bit Arm under qemu-user. For Windows
# it also builds the module for LuaJIT, build-windows/limbik.dll. Usage: scripts/tools/cross.sh [windows] [arm]
# Debian has no Jansson for these targets, so glTF is left out, unless CMAKE_OPTIONS says where one is.
set -euo pipefail
# shellcheck source=scripts/tools/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages cmake make pkg-config libcglm-dev
read -ra extra_options <<<"${CMAKE_OPTIONS:-}"

# cross_build FOLDER TOOLCHAIN [CMAKE OPTION...]
cross_build() {
  local folder=$1 toolchain=$project/cmake/toolchains/$2.cmake
  shift 2
  # cglm is headers alone, but the rest of the system's include folder must stay out of sight.
  mkdir -p "$project/$folder/borrowed"
  ln -sfn "$(pkg-config --variable=includedir cglm)/cglm" "$project/$folder/borrowed/cglm"
  build "$folder" all -DCMAKE_TOOLCHAIN_FILE="$toolchain" -DCGLM_INCLUDE_DIR="$project/$folder/borrowed" \
    -DCMAKE_C_FLAGS=-Werror -DLIMBIK_COMMAND=OFF "$@" "${extra_options[@]}"
}

cross_windows() {
  install_packages gcc-mingw-w64-x86-64 wine wine64 libluajit-5.1-dev
  local folder=$project/build-windows
  mkdir -p "$folder"
  # LuaJIT on Windows, LÖVE's included, is lua51.dll. Its import library needs only the functions' names.
  { echo EXPORTS && nm -D --defined-only --format=just-symbols "$(pkg-config --variable=libdir luajit)/libluajit-5.1.so" |
    grep -E '^luaL?_'; } >"$folder/lua51.def"
  x86_64-w64-mingw32-dlltool --input-def "$folder/lua51.def" --dllname lua51.dll --output-lib "$folder/liblua51.a"
  cross_build build-windows windows-x86_64 -DLIMBIK_LUA=luajit -DLIMBIK_LUA_LIBRARY="$folder/liblua51.a" \
    -DLIMBIK_LUA_INCLUDE_DIR="$(pkg-config --variable=includedir luajit)"

  local exports
  exports=$(x86_64-w64-mingw32-objdump -p "$folder/limbik.dll" | sed -n '/Name Pointer\] Table/,/^$/s/.*\[ *[0-9]*\] //p')
  [[ $exports == luaopen_limbik ]] || { echo "limbik.dll exports: $exports" >&2 && return 1; }

  # Wine turns file names into the host's by the locale.
  local -x WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
  wineboot --init >/dev/null 2>&1
  run_tests build-windows
}

cross_arm() {
  install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
  cross_build build-arm linux-aarch64 -DLIMBIK_LUA=none

  # The cross C library has none of iconv's converters, so those of Arm's own package are unpacked beside the build.
  local folder=$project/build-arm/libc
  if [[ ! -d $folder/usr ]]; then
    mkdir -p "$folder/lists/partial"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures::=arm64 -o "Dir::State::Lists=$folder/lists"
      -o Dir::State::Status=/dev/null -o "Dir::Cache=$folder")
    (cd "$folder" && "${apt[@]}" update && "${apt[@]}" download libc6 && dpkg-deb --extract libc6_*_arm64.deb .)
  fi
  local -x GCONV_PATH=$folder/usr/lib/aarch64-linux-gnu/gconv
  run_tests build-arm
}

(($#)) || set -- windows arm
for target in "$@"; do
  case $target in
  windows) cross_windows ;;
  arm) cross_arm ;;
  *) echo "There is no target '$target'." >&2 && exit 2 ;;
  esac
  echo "$target works (at $SECONDS s)"
done
