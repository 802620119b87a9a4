cmake_minimum_required(VERSION 3.25)
project(flow VERSION 0.1.0 LANGUAGES CXX)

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

add_subdirectory(libflow)
add_subdirectory(actors)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples)
  add_subdirectory(tools)
endif()

if(FLOW_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
