#include "common/codec/part_wire.hpp"
#include "common/codec/structure_codec.hpp"

namespace tautline {
namespace {

constexpr std::size_t part_bytes = 32 * 1024;  // A part ends with the entry that passes this.
constexpr std::size_t id_bytes = 10;           // The longest varint.

template <class Info, class Message>
Message& labelled(const Info& info, Message* out) {
    out->set_id(number(info.id));
    out->set_name(info.name);
    if (info.color) out->set_color(*info.color);
    return *out;
}

// Each `write` returns about how many bytes it added.

std::size_t write(const BodyInfo& body, v1::StructurePart& part) {
    v1::Body& out = labelled(body, part.add_bodies());
    write_traits(body, out);
    out.set_placements(body.placements);
    return out.ByteSizeLong();
}

std::size_t write(const StringInfo& string, v1::StructurePart& part) {
    v1::String& out = labelled(string, part.add_strings());
    write_traits(string, out);
    return out.ByteSizeLong();
}

std::size_t write(const WallInfo& wall, v1::StructurePart& part) {
    v1::Wall& out = labelled(wall, part.add_walls());
    write_traits(wall, out);
    return out.ByteSizeLong();
}

std::size_t write(const ZoneInfo& zone, v1::StructurePart& part) {
    v1::Zone& out = labelled(zone, part.add_zones());
    write_traits(zone.shape, out);
    return out.ByteSizeLong();
}

void remove(BodyId id, v1::StructurePart& part) { part.add_removed_bodies(number(id)); }
void remove(StringId id, v1::StructurePart& part) { part.add_removed_strings(number(id)); }
void remove(WallId id, v1::StructurePart& part) { part.add_removed_walls(number(id)); }
void remove(ZoneId id, v1::StructurePart& part) { part.add_removed_zones(number(id)); }

class ChangeWriter {
public:
    ChangeWriter(std::uint64_t from_version, std::uint64_t version) : from_version_(from_version), version_(version) {}

    template <class Info>
    void compare(const std::vector<Info>& before, const std::vector<Info>& after) {
        auto old = before.begin();
        for (const Info& info : after) {
            for (; old != before.end() && old->id < info.id; ++old) write_removal(old->id);
            const bool existed = old != before.end() && old->id == info.id;
            if (!existed || *old != info) count(write(info, part()));
            if (existed) ++old;
        }
        for (; old != before.end(); ++old) write_removal(old->id);
    }

    Messages finish(const Structure& structure) {
        v1::Settings* settings = part().mutable_settings();
        settings->set_title(structure.title);
        to_wire(structure.gravity, settings->mutable_gravity());
        settings->set_tick_rate(structure.tick_rate);
        if (structure.bounds) write_traits(*structure.bounds, *settings->mutable_bounds());
        part().set_last(true);
        end_part();
        return std::move(messages_);
    }

private:
    v1::StructurePart& part() { return *message_.mutable_structure(); }

    template <class Id>
    void write_removal(Id id) {
        remove(id, part());
        count(id_bytes);
    }

    void count(std::size_t bytes) {
        bytes_ += bytes;
        if (bytes_ >= part_bytes) end_part();
    }

    void end_part() {
        part().set_from_version(from_version_);
        part().set_version(version_);
        messages_.push_back(message_.SerializeAsString());
        part().Clear();
        bytes_ = 0;
    }

    std::uint64_t from_version_;
    std::uint64_t version_;
    v1::ServerMessage message_;
    std::size_t bytes_ = 0;
    Messages messages_;
};

}  // namespace

Messages encode_structure_change(const Structure& from, const Structure& to) {
    ChangeWriter writer(from.version, to.version);
    writer.compare(from.bodies, to.bodies);
    writer.compare(from.strings, to.strings);
    writer.compare(from.walls, to.walls);
    writer.compare(from.zones, to.zones);
    return writer.finish(to);
}

}  // namespace tautline
