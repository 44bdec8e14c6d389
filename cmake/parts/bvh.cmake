# Shift-JIS joint names are converted by the system. Without iconv they are read as Windows-1252, with a warning.
if(NOT WIN32)
  find_package(Iconv QUIET)
  if(Iconv_FOUND)
    set_property(SOURCE src/platform/shift_jis.c APPEND PROPERTY COMPILE_DEFINITIONS LK_HAVE_ICONV)
    if(NOT Iconv_IS_BUILT_IN)
      target_link_libraries(limbik_dependencies INTERFACE ${Iconv_LIBRARIES})
    endif()
  endif()
endif()

# The benchmark loads BVH through assimp too, when that is installed.
find_library(LIMBIK_BENCH_ASSIMP assimp)
find_path(LIMBIK_BENCH_ASSIMP_INCLUDE assimp/cimport.h)
if(TARGET limbik_bench AND LIMBIK_BENCH_ASSIMP AND LIMBIK_BENCH_ASSIMP_INCLUDE)
  set_property(SOURCE tests/bench/suites/bvh.c APPEND PROPERTY COMPILE_DEFINITIONS BENCH_HAVE_ASSIMP)
  target_include_directories(limbik_bench SYSTEM PRIVATE ${LIMBIK_BENCH_ASSIMP_INCLUDE})
  target_link_libraries(limbik_bench PRIVATE ${LIMBIK_BENCH_ASSIMP})
endif()
