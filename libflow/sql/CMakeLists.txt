# A library of its own, so that a job without SQL neither builds nor links it.

file(GLOB_RECURSE sql_sources CONFIGURE_DEPENDS *.cpp)
if(NOT FLOW_WITH_KAFKA)
  list(FILTER sql_sources EXCLUDE REGEX "/sql/connectors/kafka/")
endif()
add_library(flow_sql STATIC ${sql_sources})
add_library(flow::sql ALIAS flow_sql)
target_link_libraries(flow_sql PUBLIC flow_core
  PRIVATE fmt::fmt simdjson::simdjson PkgConfig::re2 OpenSSL::Crypto ICU::uc)
# Loops over rows gain nothing from -O3 but build time.
target_compile_options(flow_sql PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)

if(FLOW_WITH_KAFKA)
  target_link_libraries(flow_sql PRIVATE flow_kafka)
  set_property(SOURCE connectors/table.cpp PROPERTY COMPILE_DEFINITIONS FLOW_WITH_KAFKA)
endif()
