# find_package(flow) gives flow::flow, flow::sql, flow::kafka, and the command as flow::cli.

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/flow-targets.cmake)
