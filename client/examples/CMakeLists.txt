add_executable(pump-pendulum pump_pendulum.cpp)
target_link_libraries(pump-pendulum PRIVATE tautline::client)

add_executable(pool-referee pool_referee.cpp)
target_link_libraries(pool-referee PRIVATE tautline::client)
