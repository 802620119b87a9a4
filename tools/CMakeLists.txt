find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)

file(GLOB bench_sources CONFIGURE_DEPENDS bench/flow/*.cpp)
add_executable(flow-bench ${bench_sources})
target_link_libraries(flow-bench PRIVATE flow::flow fmt::fmt)

add_subdirectory(bench)
add_subdirectory(tidy)

find_package(CLI11 REQUIRED)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(flow_cli ${cli_sources})
target_link_libraries(flow_cli PRIVATE flow::flow CLI11::CLI11 fmt::fmt)
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_DEFINITIONS FLOW_VERSION="${PROJECT_VERSION}")
set_target_properties(flow_cli PROPERTIES OUTPUT_NAME flow)

find_package(PkgConfig REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
file(GLOB sql_cli_sources CONFIGURE_DEPENDS cli/sql/*.cpp)
target_sources(flow_cli PRIVATE ${sql_cli_sources})
target_link_libraries(flow_cli PRIVATE flow::sql flow::flow PkgConfig::libedit)
