find_package(Boost 1.81 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_library(CCTZ_LIBRARY cctz REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/libflow/sql/")
add_library(flow_core STATIC ${sources})
target_compile_features(flow_core PUBLIC cxx_std_20)
target_include_directories(flow_core PUBLIC ${PROJECT_SOURCE_DIR} include PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(flow_core PUBLIC Boost::headers PRIVATE fmt::fmt simdjson::simdjson ${CCTZ_LIBRARY})

add_subdirectory(sql)
