#include "server/net/web/served_file.hpp"

#include <new>
#include <sstream>
#include <utility>

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <openssl/evp.h>

#include "server/net/lower_case.hpp"
#include "server/net/web/digest.hpp"

namespace tautline::net {
namespace {

std::string gzip(const std::string& plain) {
    namespace io = google::protobuf::io;
    std::string packed;
    io::StringOutputStream sink(&packed);
    io::GzipOutputStream stream(&sink);
    io::CodedOutputStream(&stream).WriteString(plain);
    if (!stream.Close()) throw std::bad_alloc();  // Nothing else can fail on the way to a string.
    return packed;
}

/// `accepted` is like "br, gzip;q=0.8, *;q=0", where a weight of 0 refuses.
bool takes_gzip(const std::string& accepted) {
    std::string text = lower_case(accepted);
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t'; });
    std::istringstream list(text);
    bool takes_any = false;
    for (std::string entry; std::getline(list, entry, ',');) {
        const std::string coding = entry.substr(0, entry.find(';'));
        const bool is_taken = entry == coding || entry.find_first_of("123456789", coding.size()) != std::string::npos;
        if (coding == "gzip") return is_taken;
        if (coding == "*") takes_any = is_taken;
    }
    return takes_any;
}

}  // namespace

ServedFile::ServedFile(WebFile file) : file_(std::move(file)), digest_(base64_digest(file_.bytes, EVP_sha256())) {}

HttpResponse ServedFile::answer(const HttpRequest& request) {
    const bool may_compress = takes_gzip(request.header("accept-encoding"));
    if (may_compress && gzipped_.empty()) gzipped_ = gzip(file_.bytes);
    const bool compresses = may_compress && gzipped_.size() < file_.bytes.size();

    const std::string tag = '"' + digest_ + (compresses ? "-gzip\"" : "\"");
    HttpResponse response{.content_type = file_.content_type, .headers = {{"ETag", tag}, {"Vary", "Accept-Encoding"}}};
    if (request.holds(tag)) {
        response.status = http_status::not_modified;
        return response;
    }
    if (compresses) response.headers["Content-Encoding"] = "gzip";
    response.body = compresses ? gzipped_ : file_.bytes;
    return response;
}

}  // namespace tautline::net
