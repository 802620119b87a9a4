# Debian's CAF ships no CMake package.
find_path(CAF_INCLUDE_DIR caf/all.hpp REQUIRED)
find_library(CAF_CORE_LIBRARY caf_core REQUIRED)
add_library(flow_caf INTERFACE)
target_include_directories(flow_caf SYSTEM INTERFACE ${CAF_INCLUDE_DIR})
target_link_libraries(flow_caf INTERFACE ${CAF_CORE_LIBRARY} Threads::Threads)

# CAF dereferences a null shared_ptr to an empty tuple when it spawns a function without arguments. That is harmless,
# but libstdc++ checks for it in every unoptimized build unless told otherwise.
target_compile_definitions(flow_caf INTERFACE _GLIBCXX_NO_ASSERTIONS)
find_library(CAF_IO_LIBRARY caf_io REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB page_sources CONFIGURE_DEPENDS web/page/*)
add_custom_command(OUTPUT embedded_page.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded_page.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/web/embed_page.cmake
  DEPENDS web/embed_page.cmake ${page_sources})
set_source_files_properties(web/rest_pages.cpp PROPERTIES COMPILE_DEFINITIONS FLOW_VERSION="${PROJECT_VERSION}")
# It compiles Boost.JSON itself, in which GCC sees a fault that is not there.
set_source_files_properties(web/json.cpp PROPERTIES COMPILE_OPTIONS
  $<$<AND:$<BOOL:${PROJECT_IS_TOP_LEVEL}>,$<CXX_COMPILER_ID:GNU>>:-Wno-maybe-uninitialized>)

add_library(flow STATIC ${sources} embedded_page.cpp)
add_library(flow::flow ALIAS flow)
target_include_directories(flow PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(flow PUBLIC flow_core flow_caf PRIVATE ${CAF_IO_LIBRARY} OpenSSL::SSL CLI11::CLI11 fmt::fmt)
set_target_properties(flow PROPERTIES OUTPUT_NAME flow_actors)
# The actors handle batches, not records: optimizing CAF's templates further would cost build time and gain nothing.
target_compile_options(flow PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
