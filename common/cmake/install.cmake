include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tautline)

# Installs targets, and the file tautline-PART.cmake by which the package imports them.
function(tautline_export part)
    foreach(target IN LISTS ARGN)
        string(REGEX REPLACE "^tautline_" "" name ${target})
        set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    endforeach()
    install(TARGETS ${ARGN} EXPORT tautline-${part} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT tautline-${part} NAMESPACE tautline:: DESTINATION ${package_folder})
endfunction()

# The programs are linked already, so they ask for no library and go with the client.
tautline_export(client tautline_basics tautline_proto tautline_common tautline_asio tautline_client tautline tautline-server)
tautline_export(testing tautline_state_line tautline_physics tautline_scene tautline_room tautline_net tautline_store
                        tautline_postgres tautline_group tautline_app tautline_testing)

install(DIRECTORY common/include/ client/sdk/include/ server/include/ server/testing/include/ TYPE INCLUDE)
install(DIRECTORY proto/tautline DESTINATION ${CMAKE_INSTALL_DATADIR}/tautline/proto)
install(FILES server/scene/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/tautline)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# A program written against one release works with every later one.
write_basic_package_version_file(tautline-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES common/cmake/tautline-config.cmake common/cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/tautline-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME tautline-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
