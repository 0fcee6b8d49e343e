cmake_minimum_required(VERSION 4.4)
project(omnishadow VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Benchmark and validation harness for point-light shadows")

option(OMNISHADOW_TESTS "Build the tests" ON)
option(OMNISHADOW_WERROR "Treat compiler warnings as errors" OFF)
option(OMNISHADOW_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Embed.cmake)
include(cmake/Targets.cmake)

file(GLOB jobs CONFIGURE_DEPENDS src/*/CMakeLists.txt bench/CMakeLists.txt)
foreach(job IN LISTS jobs)
  cmake_path(GET job PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

include(cmake/Install.cmake)

if(OMNISHADOW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
