file(GLOB bench_sources CONFIGURE_DEPENDS bench/flow/*.cpp)
add_executable(flow-bench ${bench_sources})
target_link_libraries(flow-bench PRIVATE flow::flow fmt::fmt)

add_subdirectory(bench)
add_subdirectory(tidy)
