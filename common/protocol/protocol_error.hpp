#pragma once

#include <stdexcept>

namespace tautline {

/// The other end sent something that the protocol does not allow.
class ProtocolError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace tautline
