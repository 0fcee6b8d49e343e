# The yardstick for scripts/measure_harness.py, built only on request.
find_package(embree REQUIRED)
add_executable(bare_trace EXCLUDE_FROM_ALL bare_trace.cpp)
target_link_libraries(bare_trace PRIVATE omnishadow_scene omnishadow_base embree)
target_compile_definitions(bare_trace PRIVATE OMNISHADOW_EMBREE=${embree_VERSION_MAJOR})
