# Embree's own version file accepts no range of majors.
find_package(embree REQUIRED)
if(embree_VERSION VERSION_LESS 3 OR embree_VERSION VERSION_GREATER_EQUAL 5)
  message(FATAL_ERROR "omnishadow needs Embree 3 or 4, found ${embree_VERSION}")
endif()
omnishadow_library(truth omnishadow_scene PRIVATE embree)
# An Embree from another prefix may need that prefix's newer TBB and libstdc++, which the run path supplies.
target_link_options(omnishadow_truth INTERFACE LINKER:--allow-shlib-undefined)
target_compile_definitions(omnishadow_truth PRIVATE OMNISHADOW_EMBREE=${embree_VERSION_MAJOR})
