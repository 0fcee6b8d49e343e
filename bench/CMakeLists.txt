find_package(benchmark REQUIRED)
omnishadow_library(bench omnishadow_render omnishadow_result omnishadow_scene omnishadow_score omnishadow_spec
                   PRIVATE omnishadow_gl omnishadow_report omnishadow_truth benchmark::benchmark
                   nlohmann_json::nlohmann_json)
