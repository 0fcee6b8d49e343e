omnishadow_library(golden omnishadow_base omnishadow_image omnishadow_score omnishadow_spec
                   PRIVATE omnishadow_report omnishadow_scene nlohmann_json::nlohmann_json)
