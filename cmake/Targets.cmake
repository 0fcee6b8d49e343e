# Build settings, and the one way that a folder becomes a target.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "omnishadow needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name another in CC and CXX, and remove ${PROJECT_BINARY_DIR}.")
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # There are none, and a scanned file is left out of a unity build.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(OMNISHADOW_SANITIZE)
  # Unoptimised, each small function's locals go on ASan's fake stack, and a shared runtime finds that stack
  # through a call: together they double the tests' time.
  add_compile_options(-Og -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined -static-libasan -static-libubsan)
endif()

find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_library(omnishadow_settings INTERFACE)
target_include_directories(omnishadow_settings INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
# No fused multiply-add: a scene must come out the same, bit for bit, on every CPU.
target_compile_options(omnishadow_settings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno
  $<$<BOOL:${OMNISHADOW_WERROR}>:-Werror>)
target_link_libraries(omnishadow_settings INTERFACE fmt::fmt glm::glm Threads::Threads)

# Makes the library omnishadow_NAME from the .cpp files of the current folder. The other arguments go to
# target_link_libraries.
function(omnishadow_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(omnishadow_${name} STATIC ${sources})
  target_link_libraries(omnishadow_${name} PUBLIC omnishadow_settings ${ARGN})
endfunction()
