# With the preset `fuzz`, each *_fuzzer.cpp is a libFuzzer program. Other builds only compile them.

file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  if(FLOW_FUZZ)
    add_executable(${name} ${source} ../support/memory_file_system.cpp)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
    target_compile_options(${name} PRIVATE ${unoptimized})
  endif()
  target_link_libraries(${name} PRIVATE flow_core)
endforeach()
