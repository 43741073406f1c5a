# Builds the bot tests and examples in RELEASE, the source of an earlier release, against today's installed package.
cmake_minimum_required(VERSION 3.25)
project(released_bots LANGUAGES CXX)

find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tautline REQUIRED COMPONENTS testing)

# The tests look for the examples and the server in bin/, and for themselves in tests/bin/.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
get_target_property(server tautline::tautline-server LOCATION)
file(COPY ${server} DESTINATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

file(GLOB examples ${RELEASE}/client/examples/*.cpp)
foreach(example IN LISTS examples)
    cmake_path(GET example STEM name)
    string(REPLACE _ - name ${name})
    add_executable(${name} ${example})
    target_link_libraries(${name} PRIVATE tautline::client)
endforeach()

file(GLOB tests ${RELEASE}/tests/bots/*.cpp)
file(GLOB_RECURSE state_line ${RELEASE}/common/state_line.cpp)
add_executable(bots_test ${tests} ${state_line})
set_target_properties(bots_test PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_include_directories(bots_test PRIVATE ${RELEASE})
target_link_libraries(bots_test PRIVATE tautline::testing GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_definitions(bots_test PRIVATE TAUTLINE_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/")

# The tests also use StateLine, which is private. They get the release's own, under names that today's do not have.
foreach(name StateLine append_json_number append_json_vector append_json_string append_json_identity)
    target_compile_definitions(bots_test PRIVATE ${name}=released_${name})
endforeach()
