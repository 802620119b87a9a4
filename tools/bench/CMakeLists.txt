# Built only on request, because it is tuned to the processor that builds it.
add_executable(limit EXCLUDE_FROM_ALL limit.cpp)
target_compile_features(limit PRIVATE cxx_std_23)
target_compile_options(limit PRIVATE -O3 -march=native)
target_link_libraries(limit PRIVATE Boost::headers simdjson::simdjson)

add_executable(checkpoint-scaling checkpoint_scaling.cpp)
target_link_libraries(checkpoint-scaling PRIVATE flow::flow fmt::fmt)
target_compile_options(checkpoint-scaling PRIVATE -O1)

add_executable(relay relay.cpp)
target_link_libraries(relay PRIVATE flow::flow)

add_executable(actor-rates actor_rates.cpp)
target_link_libraries(actor-rates PRIVATE flow::flow fmt::fmt)

if(FLOW_WITH_KAFKA)
  add_executable(kafka-bench kafka_read.cpp)
  target_link_libraries(kafka-bench PRIVATE flow::flow flow::kafka fmt::fmt ${RDKAFKA_LIBRARY})
endif()

add_executable(flow-latency EXCLUDE_FROM_ALL latency.cpp)
target_link_libraries(flow-latency PRIVATE flow::flow fmt::fmt)
