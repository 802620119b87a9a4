find_library(ZSTD_LIBRARY zstd REQUIRED)
find_library(CCTZ_LIBRARY cctz REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/libflow/(kafka|sql)/")
add_library(flow_core STATIC ${sources})
target_compile_features(flow_core PUBLIC cxx_std_23)
target_include_directories(flow_core
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(flow_core PUBLIC Boost::headers
  PRIVATE fmt::fmt simdjson::simdjson ZLIB::ZLIB ${ZSTD_LIBRARY} ${CCTZ_LIBRARY})

add_subdirectory(sql)
if(FLOW_WITH_KAFKA)
  add_subdirectory(kafka)
endif()
