find_package(GTest REQUIRED)
include(GoogleTest)

# Makes the program NAME_test from the .cpp files of the current folder, linked to the other arguments.
function(omnishadow_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE omnishadow_settings GTest::gmock GTest::gtest_main ${ARGN})
  target_compile_definitions(${name}_test PRIVATE OMNISHADOW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${name}_test PRIVATE -Og)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
