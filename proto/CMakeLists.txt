add_library(tautline_proto STATIC)
foreach(name world room command session journal group site)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/tautline/v1/${name}.proto)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/tautline/v1/${name})
    add_custom_command(
        OUTPUT ${stem}.pb.cc ${stem}.pb.h
        COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out ${CMAKE_CURRENT_BINARY_DIR} ${source}
        DEPENDS ${source} protobuf::protoc
        VERBATIM)
    target_sources(tautline_proto PRIVATE ${stem}.pb.cc)
endforeach()
target_include_directories(tautline_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(tautline_proto PUBLIC protobuf::libprotobuf)
target_compile_options(tautline_proto PRIVATE -w) # Generated code is not ours to mend.
# Generated files reuse names, and little of their time goes to the headers.
set_target_properties(tautline_proto PROPERTIES UNITY_BUILD OFF)
