tautline_add_test(group_test LABEL threads
    SOURCES callee_test.cpp database_test.cpp servers_test.cpp
    LIBRARIES tautline_app tautline_postgres tautline_testing)
target_compile_definitions(group_test
    PRIVATE TAUTLINE_POSTGRES="${TAUTLINE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/postgres.py")

tautline_add_program_test(GroupService group.service_test)
tautline_add_program_test(GroupFailover group.failover_test)
tautline_add_program_test(GroupStoring group.storing_test)
tautline_add_program_test(GroupFaults group.faults)
tautline_add_program_test(GroupCluster group.cluster_test)
