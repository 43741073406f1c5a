tautline_add_test(streams_test LABEL asan
    SOURCES bit_stream_test.cpp compact_codec_test.cpp guess_test.cpp path_between_test.cpp route_stream_test.cpp
            shared_decoding_test.cpp stall_test.cpp stream.cpp stream_test.cpp
    LIBRARIES tautline_client tautline_net tautline_stress_scenes)
