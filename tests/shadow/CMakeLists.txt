find_package(hwy REQUIRED)
omnishadow_test(shadow omnishadow_shadow omnishadow_scene hwy::hwy)
