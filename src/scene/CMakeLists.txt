find_package(assimp REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)

# Debian's tinygltf library is built without Draco, so its header is compiled here. It only parses JSON, so a
# quick compile matters more than fast code.
add_library(omnishadow_tinygltf STATIC tinygltf/tinygltf.cpp)
target_compile_definitions(omnishadow_tinygltf PUBLIC
  TINYGLTF_ENABLE_DRACO TINYGLTF_NO_EXTERNAL_IMAGE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
target_compile_options(omnishadow_tinygltf PRIVATE -Og -fno-sanitize=all)
target_link_libraries(omnishadow_tinygltf PRIVATE omnishadow_settings PkgConfig::draco nlohmann_json::nlohmann_json)

omnishadow_library(scene omnishadow_image PRIVATE omnishadow_tinygltf assimp::assimp meshoptimizer::meshoptimizer
                   nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
