# What `cmake --install` and `cpack` deliver.

include(CMakePackageConfigHelpers)

set(targets flow flow_core flow_caf flow_sql flow_cli)
set(public_headers libflow/include/flow actors/include/flow)
if(FLOW_WITH_KAFKA)
  list(APPEND targets flow_kafka)
  list(APPEND public_headers libflow/kafka/include/flow)
endif()
foreach(target IN LISTS targets)
  string(REGEX REPLACE "^flow_" "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endforeach()

# The headers behind the public ones keep their paths, below include/flow/.
install(TARGETS ${targets} EXPORT flow-targets ARCHIVE DESTINATION lib INCLUDES DESTINATION include include/flow)
install(DIRECTORY ${public_headers} DESTINATION include)
install(DIRECTORY libflow messages DESTINATION include/flow FILES_MATCHING PATTERN *.hpp PATTERN include EXCLUDE)
install(DIRECTORY actors/user DESTINATION include/flow/actors FILES_MATCHING PATTERN *.hpp)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/flow)
install(DIRECTORY docs examples DESTINATION share/doc/flow PATTERN CMakeLists.txt EXCLUDE)

# The build folder is a prefix too, so that a project can use flow without installing it.
set(package_dir lib/cmake/flow)
file(COPY tools/setup/flow-config.cmake tools/setup/dependencies.cmake DESTINATION ${package_dir})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package_dir}/flow-config-version.cmake
  COMPATIBILITY SameMinorVersion)
export(EXPORT flow-targets NAMESPACE flow:: FILE ${package_dir}/flow-targets.cmake)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${package_dir}/ DESTINATION ${package_dir} PATTERN flow-targets.cmake EXCLUDE)
install(EXPORT flow-targets NAMESPACE flow:: DESTINATION ${package_dir})

execute_process(COMMAND bash -c "source tools/setup/packages.sh && packages_in development"
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE needed OUTPUT_STRIP_TRAILING_WHITESPACE)
string(REPLACE " " ", " CPACK_DEBIAN_PACKAGE_DEPENDS "${needed}")
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The flow project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The libraries of the command, by the names that they have in the release that it was built on.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
