cmake_minimum_required(VERSION 4.4)
project(flow VERSION 0.1.0 DESCRIPTION "Event-time stream processing for C++ and SQL" LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "flow needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
    "Name a newer one in CXX, and configure a new build folder.")
endif()

option(FLOW_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FLOW_WITH_KAFKA "Build flow::kafka, which needs librdkafka" ${PROJECT_IS_TOP_LEVEL})
option(FLOW_FUZZ "Link the fuzzers, which needs the preset fuzz" OFF)
option(FLOW_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_compile_options(-Wall -Wextra $<$<BOOL:${FLOW_WARNINGS_AS_ERRORS}>:-Werror>)
endif()

# A build with no type would be many times slower, and nobody means that.
add_compile_options($<$<CONFIG:>:-O2>)

include(tools/setup/dependencies.cmake)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(libflow)
  add_subdirectory(actors)
  add_subdirectory(tools/cli)
  add_subdirectory(tools)
  add_subdirectory(examples)
  include(tools/setup/install.cmake)
else()
  # Another project builds only what it links or asks for, and its warnings do not apply to flow's headers.
  foreach(folder IN ITEMS libflow actors tools/cli)
    add_subdirectory(${folder} EXCLUDE_FROM_ALL SYSTEM)
  endforeach()
endif()

if(FLOW_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
