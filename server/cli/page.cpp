#include "server/cli/page.hpp"

#include <tautline/v1/site.pb.h>

#include "common/codec/route_codec.hpp"
#include "common/codec/structure_codec.hpp"
#include "server/room/room.hpp"
#include "server/scene/built_in.hpp"
#include "server/scene/load.hpp"

#ifdef TAUTLINE_PAGE_FOLDER
/// The assembler reads the file in, which costs the compiler nothing. The text ends at a zero byte.
#define TAUTLINE_EMBED(symbol, file)                                                                                \
    asm(".pushsection .rodata\n" #symbol ":\n.incbin \"" TAUTLINE_PAGE_FOLDER "/" file "\"\n.byte 0\n.popsection"); \
    extern "C" const char symbol[]  // NOLINT(bugprone-macro-parentheses): a name cannot have them.

TAUTLINE_EMBED(tautline_page_html, "index.html");
TAUTLINE_EMBED(tautline_page_script, "app.js");
TAUTLINE_EMBED(tautline_page_style, "app.css");
TAUTLINE_EMBED(tautline_page_icon, "icon.svg");
TAUTLINE_EMBED(tautline_package_module, "tautline.js");
#endif

namespace tautline::cli {

std::map<std::string, WebFile> package_files() {
#ifdef TAUTLINE_PAGE_FOLDER
    return {{"tautline.js", {"text/javascript; charset=utf-8", tautline_package_module}}};
#else
    return {};
#endif
}

std::map<std::string, WebFile> page_files() {
    std::map<std::string, WebFile> files = package_files();
#ifdef TAUTLINE_PAGE_FOLDER
    files.insert({{"", {"text/html; charset=utf-8", tautline_page_html}},
                  {"app.js", {"text/javascript; charset=utf-8", tautline_page_script}},
                  {"app.css", {"text/css; charset=utf-8", tautline_page_style}},
                  {"icon.svg", {"image/svg+xml", tautline_page_icon}}});
#endif
    return files;
}

WebFile site_file(const std::string& address_for_others) {
    v1::Site site;
    site.set_address(address_for_others);
    for (const scene::BuiltIn& built_in : scene::built_ins()) {
        const std::shared_ptr<const Snapshot> start = room::Room(scene::load_built_in(built_in.name)).snapshot();
        v1::Exhibit& exhibit = *site.add_gallery();
        exhibit.set_name(std::string(built_in.name));
        for (const std::string& bytes : encode_structure_change({}, *start->structure)) {
            if (v1::ServerMessage piece; parse(bytes, piece)) exhibit.mutable_structure()->MergeFrom(piece.structure());
        }
        for (const auto& [id, position, velocity] : start->bodies) {
            for (const double value : {position.x, position.y, velocity.x, velocity.y}) exhibit.add_motions(value);
        }
        for (const v1::RouteRun& run : encode_routes(*start, v1::SNAPSHOT_FORMAT_COMPACT)) *exhibit.add_routes() = run;
    }
    return {"application/x-protobuf", site.SerializeAsString()};
}

}  // namespace tautline::cli
