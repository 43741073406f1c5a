# Another project, with a bot's test. It fetches Tautline if given TAUTLINE_GIT_URL, and else finds it installed.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(GTest REQUIRED)
if(TAUTLINE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(tautline GIT_REPOSITORY ${TAUTLINE_GIT_URL} GIT_TAG ${TAUTLINE_GIT_TAG})
    FetchContent_MakeAvailable(tautline)
else()
    find_package(tautline REQUIRED)
endif()

add_executable(bot_test bot_test.cpp)
target_link_libraries(bot_test PRIVATE tautline::testing GTest::gtest_main)

add_executable(pump-pendulum pump_pendulum.cpp)
target_link_libraries(pump-pendulum PRIVATE tautline::client)
