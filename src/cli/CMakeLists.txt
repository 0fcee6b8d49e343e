find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(omnishadow ${sources})
target_link_libraries(omnishadow PRIVATE omnishadow_bench omnishadow_harness CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(omnishadow PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(omnishadow PRIVATE OMNISHADOW_VERSION="${PROJECT_VERSION}")
# Wiring runs once, and CLI11 takes minutes to optimise.
target_compile_options(omnishadow PRIVATE -O0)
