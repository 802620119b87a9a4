add_executable(troubled_job troubled_job.cpp)
target_link_libraries(troubled_job PRIVATE flow::flow)
target_compile_options(troubled_job PRIVATE ${unoptimized})
set_target_properties(troubled_job PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
