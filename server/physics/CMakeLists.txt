add_library(tautline_physics STATIC
    budget.cpp
    editor.cpp
    routing.cpp
    solver_block.cpp
    validate.cpp
    waker.cpp
    workers.cpp
    world.cpp
    coupling/coupled_impacts.cpp
    coupling/couplings.cpp
    coupling/route.cpp
    coupling/routes.cpp
    flight/flight_stepper.cpp
    flight/free_flight.cpp
    flight/streak_grid.cpp
    flight/streak_scan.cpp
    flight/strip_stepper.cpp
    geometry/arc_shape.cpp
    geometry/box_filing.cpp
    geometry/box_grid.cpp
    geometry/box_scan.cpp
    geometry/polynomial.cpp
    geometry/wall_shape.cpp
    geometry/wall_shapes.cpp
    island/cloth.cpp
    island/conservation.cpp
    island/handover.cpp
    island/holds.cpp
    island/impact_solver.cpp
    island/impulse_meter.cpp
    island/island_loader.cpp
    island/island_outcome.cpp
    island/island_stepper.cpp
    island/link_search.cpp
    island/movers.cpp
    island/position_kernels.cpp
    island/position_solver.cpp
    island/remedies.cpp
    island/simultaneous_impacts.cpp
    island/substep_kernels.cpp
    island/substep_solver.cpp
    island/tension_meter.cpp
    rope/pendulum_stepper.cpp
    rope/rope_bundle.cpp
    rope/rope_stepper.cpp
    rope/rope_transfer.cpp
    rope/tether_stepper.cpp
    solver/block_cholesky.cpp
    solver/chain_contacts.cpp
    solver/chain_solver.cpp
    solver/contact_sweep.cpp
    solver/direct_solver.cpp
    solver/rows.cpp
    solver/section.cpp
    solver/solver.cpp
    step/free_reaches.cpp
    step/layout.cpp
    step/mechanisms.cpp
    step/neighbours.cpp
    step/partition.cpp
    step/passing_neighbours.cpp
    step/stepper.cpp
    step/rigging.cpp
    step/rough_frame.cpp
    step/rough_neighbours.cpp
    step/string_paths.cpp
    step/tensions.cpp
    step/zones.cpp)
target_link_libraries(tautline_physics PUBLIC tautline_basics PRIVATE hwy::hwy Threads::Threads)
# No result changes; a square root just becomes one instruction.
target_compile_options(tautline_physics PRIVATE -fno-math-errno)
# The instruction sets that kernels are built for. They are at most four doubles wide, which AVX-512 would not improve
# on, and need vectors of a fixed size. The last two are Highway's fallbacks, one of which runs anywhere.
target_compile_definitions(tautline_physics PRIVATE
    "HWY_DISABLED_TARGETS=(~(HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_EMU128|HWY_SCALAR))")
# Highway includes a kernel's file again for each instruction set, and the others read few headers.
set_target_properties(tautline_physics PROPERTIES UNITY_BUILD OFF)
