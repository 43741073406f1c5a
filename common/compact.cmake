# The compact snapshot codec.
target_sources(tautline_common PRIVATE compact_codec.cpp rounded_snapshot.cpp)
