#pragma once

#include <string>
#include <string_view>

#include <tautline/v1/session.pb.h>

#include <tautline/batch.hpp>
#include <tautline/events.hpp>

// The SDK's types as the protocol's messages. Text that is not UTF-8 would make a whole message unreadable, so these
// throw Refused for it.
namespace tautline::request {

[[nodiscard]] std::string text(std::string_view bytes);

[[nodiscard]] v1::BodyRef body(const BodyRef& named);
[[nodiscard]] v1::PartRef part(const PartRef& named);
[[nodiscard]] v1::PartRef link(const LinkRef& named);
[[nodiscard]] v1::PartRef label(LabelId id);
[[nodiscard]] v1::PersonRef person(const PersonRef& named);
[[nodiscard]] v1::Rules rules(const RuleChanges& changes);
[[nodiscard]] v1::SceneSource scene(const SceneSource& source);
[[nodiscard]] v1::Subscription subscription(const Subscription& wanted);
[[nodiscard]] v1::Batch batch(const Batch& edits);
[[nodiscard]] v1::Command in_all_rooms(v1::Command command);
[[nodiscard]] v1::Command set_paused(bool paused);
[[nodiscard]] v1::Command set_rules(const RuleChanges& changes);
[[nodiscard]] v1::Command set_values(const ValueChanges& changes);
[[nodiscard]] v1::Command kick(const PersonRef& named);
[[nodiscard]] v1::Command push(const BodyRef& named, Vec2 impulse);
[[nodiscard]] v1::Command grab(const BodyRef& named, Vec2 target);

}  // namespace tautline::request
