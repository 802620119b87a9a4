# Each *_test.cpp and *_test.py is one test to ctest, named by its path: `ctest -R windows`.

find_package(Catch2 REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# The tests' own code is not what they measure, and optimizing it would triple the time to build them.
set(unoptimized $<$<NOT:$<CONFIG:Debug>>:-O0>)
# Real data sets, which are not part of the project.
set(data_dir ${PROJECT_SOURCE_DIR}/../shared/data)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(flow_test_support STATIC ${support_sources})
target_link_libraries(flow_test_support PUBLIC flow::flow Catch2::Catch2)
target_compile_definitions(flow_test_support PUBLIC FLOW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(flow_test_support PRIVATE ${unoptimized})

# A test with "reference_answers" in its name is reported as skipped where the data sets are absent.
function(flow_add_test name)
  if(name MATCHES "reference_answers")
    add_test(NAME ${name} COMMAND sh -c "test -d \"$0\" || exit 77; exec \"$@\"" ${data_dir} ${ARGN})
  else()
    add_test(NAME ${name} COMMAND ${ARGN})
  endif()
  set_tests_properties(${name} PROPERTIES
    SKIP_RETURN_CODE 77
    TIMEOUT 300
    ENVIRONMENT "FLOW_BIN_DIR=${PROJECT_BINARY_DIR}/bin;CXX=${CMAKE_CXX_COMPILER}")
endfunction()

foreach(folder IN ITEMS actors libflow messages)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*_test.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE flow_test_support Catch2::Catch2WithMain)
  target_compile_options(${folder}_tests PRIVATE ${unoptimized})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    string(REGEX REPLACE "_test\\.cpp$" "" name ${source})
    flow_add_test(${name} $<TARGET_FILE:${folder}_tests> --filenames-as-tags "[#${stem}]")
  endforeach()
endforeach()

target_link_libraries(libflow_tests PRIVATE flow::sql)

# These jobs run for many seeds, so their code is what takes the time.
set_source_files_properties(actors/simulation/every_operator_test.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
list(FILTER scripts EXCLUDE REGEX "^(conformance|kafka)/")
# Debian's Selenium is for the system's own Python.
find_program(FLOW_SELENIUM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(script IN LISTS scripts)
  set(python ${Python3_EXECUTABLE})
  if(script MATCHES "dashboard")
    set(python ${FLOW_SELENIUM_PYTHON})
  endif()
  string(REGEX REPLACE "_test\\.py$" "" name ${script})
  flow_add_test(${name} ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
endforeach()
flow_add_test(examples/reference_answers
  ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/examples/programs_test.py ReferenceAnswers)

add_subdirectory(cluster)
add_subdirectory(conformance)
add_subdirectory(fuzz)
if(FLOW_WITH_KAFKA)
  add_subdirectory(kafka)
endif()
