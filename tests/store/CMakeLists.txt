tautline_add_test(store_test LABEL asan SLOW Store.KeepsARoomsPastWithinTheRetention*
    SOURCES folder_test.cpp store_test.cpp
    LIBRARIES tautline_testing tautline_app tautline_offline_verbs SQLiteCpp)

tautline_add_program_test(StoringPrograms store.programs_test)
tautline_add_program_test(ResumingPrograms store.resuming_test)
