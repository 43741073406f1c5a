#pragma once

#include <string>

#include <gmock/gmock.h>

#include <tautline/error.hpp>

namespace tautline::testing {

/// Matches a call that throws Refused with that code, and a message that has those words.
inline auto is_refused(ErrorCode code, const std::string& words = "") {
    using ::testing::Property;
    return ::testing::Throws<Refused>(
        ::testing::AllOf(Property(&Error::code, code), Property(&Error::what, ::testing::HasSubstr(words))));
}

}  // namespace tautline::testing
