add_library(tautline_store STATIC
    database.cpp
    disk_space.cpp
    folder.cpp
    folder_lock.cpp
    keeper.cpp
    packing.cpp
    reading.cpp
    schema.cpp
    writer.cpp)
target_link_libraries(tautline_store
    PUBLIC tautline_proto Threads::Threads
    PRIVATE tautline_common SQLiteCpp SQLite::SQLite3 zstd::libzstd_shared)
