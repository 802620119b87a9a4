# Writes this folder's templates as the elements of a C++ array, for new_command.cpp.

file(GLOB templates CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.in)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
foreach(template IN LISTS templates)
  file(READ ${template} text)
  cmake_path(REMOVE_EXTENSION template LAST_ONLY)
  string(APPEND elements "StarterFile{\"${template}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(CONFIGURE OUTPUT starter_files.inc CONTENT "@elements@" @ONLY)
set_source_files_properties(../new_command.cpp TARGET_DIRECTORY flow_cli
  PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
