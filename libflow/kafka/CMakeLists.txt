# A library of its own, so that a job without Kafka does not link librdkafka.
find_library(RDKAFKA_LIBRARY rdkafka REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(flow_kafka STATIC ${sources})
add_library(flow::kafka ALIAS flow_kafka)
target_include_directories(flow_kafka PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(flow_kafka PUBLIC flow_core PRIVATE fmt::fmt simdjson::simdjson PkgConfig::re2 ${ZSTD_LIBRARY}
  ${RDKAFKA_LIBRARY})
