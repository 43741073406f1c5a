add_library(tautline_physics
    editor.cpp
    solver_block.cpp
    validate.cpp
    world.cpp
    geometry/box_grid.cpp
    geometry/polynomial.cpp
    geometry/wall_shape.cpp
    island/bound_links.cpp
    island/energy_ledger.cpp
    island/impacts.cpp
    island/island.cpp
    island/island_stepper.cpp
    island/untangler.cpp
    island/wave.cpp
    solver/block_cholesky.cpp
    solver/chain_solver.cpp
    solver/direct_solver.cpp
    solver/solver.cpp
    step/layout.cpp
    step/neighbours.cpp
    step/partition.cpp
    step/stepper.cpp
    step/string_paths.cpp
    step/workers.cpp
    step/zones.cpp)
target_link_libraries(tautline_physics PUBLIC tautline_basics PRIVATE Threads::Threads)
# No result changes; a square root just becomes one instruction.
target_compile_options(tautline_physics PRIVATE -fno-math-errno)
