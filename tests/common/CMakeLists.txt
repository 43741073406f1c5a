tautline_add_test(common_test LABEL asan
    SOURCES address_test.cpp datagram_seal_test.cpp framing_test.cpp route_codec_test.cpp snapshot_codec_test.cpp
            structure_codec_test.cpp text_test.cpp
    LIBRARIES tautline_common)
