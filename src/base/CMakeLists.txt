find_package(TBB REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
omnishadow_library(base PRIVATE TBB::tbb PkgConfig::xxhash)
target_compile_definitions(omnishadow_base PRIVATE OMNISHADOW_CHECKOUT="${PROJECT_SOURCE_DIR}")
