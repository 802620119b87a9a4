find_package(Catch2 REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(flow_test_support STATIC ${support_sources})
target_link_libraries(flow_test_support PUBLIC flow::flow Catch2::Catch2)
target_compile_definitions(flow_test_support PUBLIC FLOW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
