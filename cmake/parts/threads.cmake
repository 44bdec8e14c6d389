if(NOT WIN32)
  find_package(Threads REQUIRED)
  target_link_libraries(limbik_dependencies INTERFACE Threads::Threads)
endif()
