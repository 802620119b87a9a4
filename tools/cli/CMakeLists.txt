pkg_check_modules(libedit REQUIRED QUIET IMPORTED_TARGET libedit)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(flow_cli ${sources})
add_executable(flow::cli ALIAS flow_cli)
target_link_libraries(flow_cli PRIVATE flow::flow flow::sql CLI11::CLI11 fmt::fmt PkgConfig::libedit)
# It parses flags and prints; the work is in the libraries.
target_compile_options(flow_cli PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS FLOW_VERSION="${PROJECT_VERSION}")
set_target_properties(flow_cli PROPERTIES OUTPUT_NAME flow RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(FLOW_WITH_KAFKA)
  target_link_libraries(flow_cli PRIVATE flow::kafka)
  set_source_files_properties(advise_command.cpp PROPERTIES COMPILE_DEFINITIONS FLOW_WITH_KAFKA)
endif()

add_subdirectory(starter)
