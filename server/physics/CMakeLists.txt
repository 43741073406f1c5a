add_library(tautline_physics STATIC
    editor.cpp
    solver_block.cpp
    validate.cpp
    waker.cpp
    workers.cpp
    world.cpp
    geometry/box_filing.cpp
    geometry/box_grid.cpp
    geometry/box_scan.cpp
    geometry/polynomial.cpp
    geometry/wall_shape.cpp
    island/bound_links.cpp
    island/bound_links_remedies.cpp
    island/energy_ledger.cpp
    island/impacts.cpp
    island/island.cpp
    island/island_loading.cpp
    island/island_search.cpp
    island/island_stepper.cpp
    island/substep_kernels.cpp
    island/untangle_kernels.cpp
    island/untangler.cpp
    island/wave.cpp
    rope/bundle.cpp
    rope/rope_stepper.cpp
    solver/block_cholesky.cpp
    solver/chain_solver.cpp
    solver/contact_sweep.cpp
    solver/direct_solver.cpp
    solver/rows.cpp
    solver/section.cpp
    solver/solver.cpp
    step/layout.cpp
    step/neighbours.cpp
    step/partition.cpp
    step/stepper.cpp
    step/reach_kernel.cpp
    step/string_paths.cpp
    step/zones.cpp)
target_link_libraries(tautline_physics PUBLIC tautline_basics PRIVATE hwy::hwy Threads::Threads)
# No result changes; a square root just becomes one instruction.
target_compile_options(tautline_physics PRIVATE -fno-math-errno)
# The kernels are at most four doubles wide, which AVX-512 would not improve on, and need vectors of a fixed size.
target_compile_definitions(tautline_physics PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_AVX3|HWY_AVX3_DL|HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# Highway includes a kernel's file again for each instruction set, and the others read few headers.
set_target_properties(tautline_physics PROPERTIES UNITY_BUILD OFF)
