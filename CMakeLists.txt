cmake_minimum_required(VERSION 3.25)
project(tautline VERSION 0.1.0 DESCRIPTION "A shared 2D physics sandbox" LANGUAGES CXX)

option(TAUTLINE_VIEWER "Build the window (needs SDL2)" ${PROJECT_IS_TOP_LEVEL})
option(TAUTLINE_WEB "Build the page into the server (needs npm)" ${PROJECT_IS_TOP_LEVEL})
option(TAUTLINE_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(TAUTLINE_UNITY "Compile each target as one file, which is faster from cold" ON)
option(TAUTLINE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# ccache and mold shorten rebuilds, and are used when present. A project that includes this one makes its own choice.
if(PROJECT_IS_TOP_LEVEL)
    find_program(TAUTLINE_CCACHE ccache)
    if(TAUTLINE_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
        set(CMAKE_CXX_COMPILER_LAUNCHER ${TAUTLINE_CCACHE})
    endif()
    include(CheckLinkerFlag)
    check_linker_flag(CXX -fuse-ld=mold TAUTLINE_MOLD)
    if(TAUTLINE_MOLD AND NOT CMAKE_EXE_LINKER_FLAGS MATCHES "-fuse-ld=")
        add_link_options(-fuse-ld=mold)
    endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Fused multiply-add rounds differently, and a world must give the same bits on every processor.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${TAUTLINE_WERROR}>:-Werror>)

# Private headers are named from the root, as in "server/physics/world.hpp".
include_directories(${PROJECT_SOURCE_DIR})

include(common/cmake/dependencies.cmake)
# These are compiled in, so the installed package does not ask for them.
tautline_import(tautline_client_lacks tautline_asio_headers asio.hpp)
tautline_import(tautline_server_lacks tautline_beast boost/beast/http/parser.hpp)
tautline_import(tautline_server_lacks tautline_qr qrcodegen/qrcodegen.hpp libqrcodegencpp.a qrcodegencpp)
tautline_find_package(tautline_server_lacks CLI11)

# A project that includes this one may want only tautline::client, and then need not have the server's libraries.
set(lacks ${tautline_client_lacks} ${tautline_server_lacks})
list(REMOVE_DUPLICATES lacks)
list(JOIN lacks ", " lacks)
if(tautline_client_lacks OR (lacks AND (PROJECT_IS_TOP_LEVEL OR TAUTLINE_VIEWER OR TAUTLINE_WEB OR TAUTLINE_TESTS)))
    message(FATAL_ERROR "These were not found: ${lacks}. On Debian, `./dev setup headless` installs them.")
endif()

add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(client/sdk)
if(lacks)
    message(STATUS "tautline::testing and the programs are left out, since these were not found: ${lacks}")
else()
    add_subdirectory(common/program)
    add_subdirectory(server/physics)
    add_subdirectory(server/scene)
    add_subdirectory(server/room)
    add_subdirectory(server/net)
    add_subdirectory(server/store)
    add_subdirectory(server/group)
    add_subdirectory(server/app)
    if(TAUTLINE_WEB)
        add_subdirectory(client/js)
        add_subdirectory(client/web)
    endif()
    add_subdirectory(server/cli)
    if(TAUTLINE_VIEWER)
        add_subdirectory(client/viewer)
    endif()
    add_subdirectory(client/cli)
    add_subdirectory(server/testing)
endif()

if(TAUTLINE_TESTS)
    enable_testing()
    find_package(GTest REQUIRED)
    add_subdirectory(client/examples)
    add_subdirectory(tests)
endif()

if(TAUTLINE_UNITY)
    include(common/cmake/unity.cmake)
    tautline_unify(${PROJECT_SOURCE_DIR})
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(common/cmake/install.cmake)
endif()
