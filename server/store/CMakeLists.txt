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

add_library(tautline_postgres STATIC
    postgres/committer.cpp
    postgres/connection.cpp
    postgres/database.cpp
    postgres/leases.cpp
    postgres/records.cpp
    postgres/rulings.cpp
    postgres/schema.cpp
    postgres/transfer.cpp)
target_link_libraries(tautline_postgres PUBLIC tautline_store PRIVATE tautline_common fmt::fmt PostgreSQL::PostgreSQL)
