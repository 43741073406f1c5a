# Another project, with a bot and, unless CLIENT_ONLY, its test. It fetches Tautline if given TAUTLINE_GIT_URL, and else
# finds it installed, with any COMPONENTS.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(NOT CLIENT_ONLY)
    find_package(GTest REQUIRED)
endif()
if(TAUTLINE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(tautline GIT_REPOSITORY ${TAUTLINE_GIT_URL} GIT_TAG ${TAUTLINE_GIT_TAG})
    FetchContent_MakeAvailable(tautline)
else()
    find_package(tautline REQUIRED ${COMPONENTS})
endif()

add_executable(pump-pendulum pump_pendulum.cpp)
target_link_libraries(pump-pendulum PRIVATE tautline::client)

if(NOT CLIENT_ONLY)
    add_executable(bot_test bot_test.cpp)
    target_link_libraries(bot_test PRIVATE tautline::testing GTest::gtest_main)
endif()
