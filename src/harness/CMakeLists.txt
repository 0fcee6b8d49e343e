omnishadow_library(harness omnishadow_golden omnishadow_render omnishadow_report omnishadow_result
                   omnishadow_scene omnishadow_score omnishadow_spec omnishadow_truth)
