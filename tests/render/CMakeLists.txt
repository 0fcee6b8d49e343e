find_package(hwy REQUIRED)
omnishadow_test(render omnishadow_render omnishadow_scene omnishadow_truth omnishadow_score omnishadow_base
                hwy::hwy)
