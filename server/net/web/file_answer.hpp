#pragma once

#include <sys/stat.h>

#include <string>

#include "server/net/web/http.hpp"
#include "server/net/web/open_file.hpp"

namespace tautline::net {

/// With a plain file on the disk: all of it, the range that is asked for, or none if the browser has it as it is now.
/// `name` decides its type.
[[nodiscard]] HttpResponse answer_with_file(OpenFile file, const struct stat& facts, const std::string& name,
                                            const HttpRequest& request);

}  // namespace tautline::net
