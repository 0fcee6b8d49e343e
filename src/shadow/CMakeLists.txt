find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
omnishadow_library(shadow omnishadow_spec PRIVATE omnishadow_base hwy::hwy meshoptimizer::meshoptimizer)

# Highway includes each of these in itself, once for each instruction set. The kernels keep vectors in structs,
# which SVE and RVV do not allow.
file(GLOB kernels CONFIGURE_DEPENDS *_simd.cpp)
set_source_files_properties(${kernels} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
