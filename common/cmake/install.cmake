include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(libraries basics proto state_line common asio physics scene room net store app client testing)
foreach(name IN LISTS libraries)
    set_target_properties(tautline_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
list(TRANSFORM libraries PREPEND tautline_)
install(TARGETS ${libraries} tautline tautline-server EXPORT tautline INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

install(DIRECTORY common/include/ client/sdk/include/ server/include/ server/testing/include/ TYPE INCLUDE)
install(DIRECTORY proto/tautline DESTINATION ${CMAKE_INSTALL_DATADIR}/tautline/proto)
install(FILES server/scene/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/tautline)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tautline)
install(EXPORT tautline NAMESPACE tautline:: FILE tautline-targets.cmake DESTINATION ${package_folder})
# A program written against one release works with every later one.
write_basic_package_version_file(tautline-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES common/cmake/tautline-config.cmake common/cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/tautline-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME tautline-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
