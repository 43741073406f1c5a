# Compiles each target under `folder` as one file, since reading Protocol Buffers' and GoogleTest's headers takes most of
# the compiler's and the linter's time. So a name in an unnamed namespace must be unique within its target.
# A file with options of its own, or with SKIP_UNITY_BUILD_INCLUSION, is compiled alone.
function(tautline_unify folder)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(type ${target} TYPE)
        get_target_property(sources ${target} SOURCES)
        get_target_property(chosen ${target} UNITY_BUILD)
        if(type MATCHES "STATIC_LIBRARY|EXECUTABLE" AND NOT chosen STREQUAL "OFF")
            list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
            # Clang's analyzer looks into included files only from a file with this in its name.
            set_source_files_properties(${sources} DIRECTORY ${folder} PROPERTIES UNITY_GROUP UnifiedSource)
            set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
        endif()
    endforeach()
    get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(child IN LISTS children)
        tautline_unify(${child})
    endforeach()
endfunction()
