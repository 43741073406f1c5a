# Each module in cases/ is a topic, and one test.
file(GLOB modules CONFIGURE_DEPENDS cases/[a-z]*.py)
foreach(module IN LISTS modules)
    cmake_path(GET module STEM topic)
    add_test(NAME Acceptance.${topic}
        COMMAND ${TAUTLINE_PYTHON} -m acceptance $<TARGET_FILE:tautline-server> --only ${topic}
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
    set_tests_properties(Acceptance.${topic} PROPERTIES TIMEOUT 600)
endforeach()
