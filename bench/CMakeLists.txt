find_package(benchmark REQUIRED)
omnishadow_library(bench omnishadow_render omnishadow_result omnishadow_scene omnishadow_score omnishadow_spec
                   PRIVATE omnishadow_gl omnishadow_report omnishadow_truth benchmark::benchmark
                   nlohmann_json::nlohmann_json)

# For scripts/timing-trials alone.
add_executable(omnishadow-trials EXCLUDE_FROM_ALL trials/main.cpp)
target_link_libraries(omnishadow-trials PRIVATE omnishadow_bench)
set_target_properties(omnishadow-trials PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
