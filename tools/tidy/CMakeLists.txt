# tools/lint installs these headers, and builds this.
find_path(CLANG_INCLUDE_DIR clang/AST/ASTConsumer.h PATHS /usr/lib/llvm-22/include NO_DEFAULT_PATH)
if(CLANG_INCLUDE_DIR)
  add_library(skip_system_headers MODULE EXCLUDE_FROM_ALL skip_system_headers.cpp)
  target_compile_features(skip_system_headers PRIVATE cxx_std_23)
  target_compile_options(skip_system_headers PRIVATE -O0)
  target_include_directories(skip_system_headers SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
endif()
