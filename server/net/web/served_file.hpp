#pragma once

#include <string>

#include <tautline/server_options.hpp>

#include "server/net/web/http.hpp"

namespace tautline::net {

/// A file that never changes. It is sent compressed to whoever takes gzip, and not at all to whoever has it.
class ServedFile {
public:
    explicit ServedFile(WebFile file);

    [[nodiscard]] HttpResponse answer(const HttpRequest& request);

private:
    WebFile file_;
    std::string digest_;
    std::string gzipped_;  ///< Made when it is first asked for, so that the server starts no later.
};

}  // namespace tautline::net
