add_library(tautline_store STATIC folder.cpp folder_lock.cpp packing.cpp schema.cpp writer.cpp)
target_link_libraries(tautline_store
    PUBLIC tautline_proto Threads::Threads
    PRIVATE tautline_common SQLiteCpp SQLite::SQLite3 zstd::libzstd_shared)
