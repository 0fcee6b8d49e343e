pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
omnishadow_library(image omnishadow_base PRIVATE PkgConfig::stb PkgConfig::deflate)
# stb's JPEG writer shifts signed bits out of its accumulator on purpose.
target_compile_options(omnishadow_image PRIVATE -fwrapv)
