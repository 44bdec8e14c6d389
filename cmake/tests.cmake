# A CTest test for each tests/c/NAME_test.c and tests/NAME_test.lua, and the benchmark.
add_library(limbik_check STATIC tests/c/check.c)
target_link_libraries(limbik_check PUBLIC limbik_static limbik_internal limbik_dependencies)

file(GLOB c_tests CONFIGURE_DEPENDS tests/c/*_test.c)
foreach(source IN LISTS c_tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE limbik_check)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME c/${name} COMMAND ${name})
endforeach()

if(NOT TARGET limbik_command)
  return()
endif()

file(GLOB lua_tests CONFIGURE_DEPENDS tests/*_test.lua)
foreach(source IN LISTS lua_tests)
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME lua/${name} COMMAND limbik_command run ${source} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(lua/${name} PROPERTIES TIMEOUT 300)
endforeach()

file(GLOB bench_sources CONFIGURE_DEPENDS tests/bench/*.c)
file(GLOB bench_suites CONFIGURE_DEPENDS tests/bench/suites/*.c)
limbik_list_entry_points(${generated}/bench_suites.h BENCH_EACH_SUITE bench_suite_ void "${bench_suites}")
add_executable(limbik_bench ${bench_sources} ${bench_suites})
target_include_directories(limbik_bench PRIVATE tests/bench)
target_compile_definitions(limbik_bench PRIVATE BENCH_FOLDER="${PROJECT_SOURCE_DIR}/tests/bench")
target_link_libraries(limbik_bench PRIVATE limbik_lua limbik_internal limbik_lua_headers limbik_dependencies
                      ${lua_libraries})
set_target_properties(limbik_bench PROPERTIES OUTPUT_NAME limbik-bench)
