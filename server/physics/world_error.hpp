#pragma once

#include <cstdint>
#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

namespace tautline::physics {

/// A change that the world refused, and is unchanged by. `what()` is the cause, as in "must be from 0 to 1, not 2".
class WorldError : public std::runtime_error {
public:
    enum class Reason : std::uint8_t { unknown_id, fixed_body, not_finite, out_of_range, too_many };

    WorldError(Reason reason, std::string field, const std::string& cause)
        : std::runtime_error(cause), reason_(reason), field_(std::move(field)) {}

    [[nodiscard]] Reason reason() const { return reason_; }

    /// The member at fault, such as "mass"; empty when no single one is.
    [[nodiscard]] const std::string& field() const { return field_; }

private:
    Reason reason_;
    std::string field_;
};

/// Thrown by a step that was asked to stop; see StepOptions.
class Abandoned : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "the step was abandoned"; }
};

}  // namespace tautline::physics
