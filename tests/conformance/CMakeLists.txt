file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp)
add_executable(stream_cases ${driver_sources})
target_link_libraries(stream_cases PRIVATE flow_test_support fmt::fmt simdjson::simdjson)
target_compile_options(stream_cases PRIVATE ${unoptimized})

flow_add_test(conformance/streams
  ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/streams/check.py $<TARGET_FILE:stream_cases>)
flow_add_test(conformance/streams_with_restores ${CMAKE_COMMAND} -E env FLOW_CASES_RESTORE=1
  ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/streams/check.py $<TARGET_FILE:stream_cases>)

flow_add_test(conformance/sql
  ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/sql/check.py $<TARGET_FILE:flow_cli>)
foreach(variant IN ITEMS parallel simulated)
  flow_add_test(conformance/sql_${variant}
    ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/sql/variants.py $<TARGET_FILE:flow_cli> ${variant})
endforeach()

