tautline_add_test(scene_test LABEL asan SLOW GaltonBoard.* *.KeepsItsBodiesWhenTheyAreFlickedHard/*
    SOURCES built_in_test.cpp error_test.cpp load_test.cpp mechanisms_test.cpp rope_test.cpp saved_forms_test.cpp
    LIBRARIES tautline_scene)

add_test(NAME SceneSchema COMMAND ${TAUTLINE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py)
set_tests_properties(SceneSchema PROPERTIES ENVIRONMENT TAUTLINE_SERVER_PROGRAM=$<TARGET_FILE:tautline-server> TIMEOUT 300)

add_test(NAME GeneratedFiles COMMAND ${TAUTLINE_PYTHON} -B -m generate --check WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/proto)
