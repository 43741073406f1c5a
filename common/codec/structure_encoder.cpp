#include "common/codec/part_wire.hpp"
#include "common/codec/structure_codec.hpp"

namespace tautline {
namespace {

constexpr std::size_t part_bytes = 32 * 1024;  // A part ends with the entry that passes this.
constexpr std::size_t id_bytes = 10;           // The longest varint.

void write(const auto& info, auto& out) { write_traits(info, out); }
void write(const ZoneInfo& zone, v1::Zone& out) { write_traits(zone.shape, out); }

void write(const BodyInfo& body, v1::Body& out) {
    write_traits(body, out);
    out.set_placements(body.placements);
}

class ChangeWriter {
public:
    using Part = v1::StructurePart;

    ChangeWriter(std::uint64_t from_version, std::uint64_t version) : from_version_(from_version), version_(version) {}

    template <class Info, class Message>
    void compare(const std::vector<Info>& before, const std::vector<Info>& after, Message* (Part::*add)(),
                 void (Part::*remove)(std::uint64_t)) {
        const auto write_removal = [&](auto id) {
            (part().*remove)(number(id));
            count(id_bytes);
        };
        auto old = before.begin();
        for (const Info& info : after) {
            for (; old != before.end() && old->id < info.id; ++old) write_removal(old->id);
            const bool existed = old != before.end() && old->id == info.id;
            if (existed && *old++ == info) continue;
            Message& out = *(part().*add)();
            out.set_id(number(info.id));
            write_tag(info, out);
            write(info, out);
            count(out.ByteSizeLong());
        }
        for (; old != before.end(); ++old) write_removal(old->id);
    }

    Messages finish(const Structure& structure) {
        part().mutable_settings()->set_title(structure.title);
        write_settings(structure, *part().mutable_settings());
        part().set_last(true);
        end_part();
        return std::move(messages_);
    }

private:
    Part& part() { return *message_.mutable_structure(); }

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
    using Part = v1::StructurePart;
    ChangeWriter writer(from.version, to.version);
    writer.compare(from.bodies, to.bodies, &Part::add_bodies, &Part::add_removed_bodies);
    writer.compare(from.strings, to.strings, &Part::add_strings, &Part::add_removed_strings);
    writer.compare(from.walls, to.walls, &Part::add_walls, &Part::add_removed_walls);
    writer.compare(from.zones, to.zones, &Part::add_zones, &Part::add_removed_zones);
    writer.compare(from.rods, to.rods, &Part::add_rods, &Part::add_removed_rods);
    writer.compare(from.springs, to.springs, &Part::add_springs, &Part::add_removed_springs);
    writer.compare(from.labels, to.labels, &Part::add_labels, &Part::add_removed_labels);
    return writer.finish(to);
}

}  // namespace tautline
