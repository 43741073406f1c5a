#include "server/physics/solver_block.hpp"

#include <bit>
#include <cstring>

#include "server/physics/checkpoint.hpp"

namespace tautline::physics {
namespace {

struct Header {
    std::uint64_t version;
    std::uint64_t checksum;
    std::uint64_t last_nap;
    std::uint64_t moved_since_rest;
};

/// FNV-1a over the block's contents and the plain state that they belong to. It guards against accidents only.
std::uint64_t checksum(const Header& header, std::span<const std::byte> contents, const State& state) {
    std::uint64_t hash = 0xCBF29CE484222325U;
    const auto mix = [&](std::uint64_t value) { hash = (hash ^ value) * 0x100000001B3U; };
    mix(header.last_nap);
    mix(header.moved_since_rest);
    for (const std::byte byte : contents) mix(std::to_integer<std::uint64_t>(byte));
    for (const BodyId id : state.bodies.ids) mix(number(id));
    for (const StringId id : state.strings.ids) mix(number(id));
    for (const RodId id : state.rods.ids) mix(number(id));
    const auto mix_all = [&](std::initializer_list<double> values) {
        for (const double value : values) {
            const auto bits = std::bit_cast<std::uint64_t>(value);
            mix(bits ^ (bits >> 32U));  // A product carries no high bit downwards.
        }
    };
    mix(state.tick);
    mix_all({state.settings.gravity.x, state.settings.gravity.y});
    for (const auto& [position, velocity] : state.motions) mix_all({position.x, position.y, velocity.x, velocity.y});
    for (const Body& body : state.bodies.parts)
        mix_all({body.radius, body.fixed ? 0 : body.mass, body.friction, body.force.x, body.force.y});
    for (const String& string : state.strings.parts) mix_all({string.length});
    for (const Rod& rod : state.rods.parts) mix_all({rod.length});
    for (const Wall& wall : state.walls.parts) {
        mix_all({wall.a.x, wall.a.y, wall.b.x, wall.b.y, wall.friction});
        if (wall.through) mix_all({wall.through->x, wall.through->y});
    }
    return hash;
}

template <class Item>
void append(std::vector<std::byte>& block, std::span<const Item> items) {
    const std::span<const std::byte> bytes = std::as_bytes(items);
    block.resize(block.size() + bytes.size());
    std::ranges::copy_backward(bytes, block.end());
}

template <class Item>
bool take(std::span<const std::byte>& block, std::span<Item> items) {
    if (block.size() < items.size_bytes()) return false;
    std::ranges::copy(block.first(items.size_bytes()), std::as_writable_bytes(items).begin());
    block = block.subspan(items.size_bytes());
    return true;
}

}  // namespace

std::vector<std::byte> write_solver_block(const State& state) {
    std::vector<std::byte> block(sizeof(Header));
    append(block, std::span(state.naps));
    append(block, std::span(state.string_memories));
    append(block, std::span(state.rod_tensions));
    append(block, std::span(state.remembered));
    for (std::size_t body = 0; body < state.memories.size(); ++body) {
        if (state.remembered[body] == 0) continue;
        append(block, std::span(state.memories).subspan(body, 1));
        append(block, std::span(state.loads[body]).first(state.memories[body].load_count));
    }
    Header header{solver_version, 0, state.last_nap, state.moved_since_rest ? 1U : 0U};
    header.checksum = checksum(header, std::span(block).subspan(sizeof(Header)), state);
    std::memcpy(block.data(), &header, sizeof(Header));
    return block;
}

bool has_current_solver(std::span<const std::byte> block) {
    Header header{};
    return take(block, std::span(&header, 1)) && header.version == solver_version;
}

void read_solver_block(std::span<const std::byte> block, State& state) {
    Header header{};
    if (!take(block, std::span(&header, 1)) || header.version != solver_version ||
        header.checksum != checksum(header, block, state))
        return;
    std::vector<std::uint64_t> naps(state.naps.size());
    std::vector<StringMemory> strings(state.string_memories.size());
    std::vector<double> rods(state.rod_tensions.size());
    std::vector<std::uint8_t> remembered(state.remembered.size());
    std::vector<BodyMemory> memories(state.memories.size());
    std::vector<Loads> loads(state.loads.size());
    if (!take(block, std::span(naps)) || !take(block, std::span(strings)) || !take(block, std::span(rods)) ||
        !take(block, std::span(remembered)))
        return;
    for (std::size_t body = 0; body < memories.size(); ++body) {
        if (remembered[body] != 0 && !take(block, std::span(memories).subspan(body, 1))) return;
        const std::size_t count = memories[body].load_count;
        if (count > loads[body].size() || !take(block, std::span(loads[body]).first(count))) return;
    }
    state.naps = std::move(naps);
    state.string_memories = std::move(strings);
    state.rod_tensions = std::move(rods);
    state.remembered = std::move(remembered);
    state.memories = std::move(memories);
    state.loads = std::move(loads);
    state.last_nap = header.last_nap;
    state.moved_since_rest = header.moved_since_rest != 0;
}

}  // namespace tautline::physics
