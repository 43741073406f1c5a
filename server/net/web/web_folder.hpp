#pragma once

#include <filesystem>
#include <string_view>

#include "server/net/web/http.hpp"

namespace tautline::net {

/// A front end of the user's own. It gives out the plain files in its folder as they are at each request, except those
/// that are hidden or behind a symbolic link, and so nothing from outside.
class WebFolder {
public:
    /// Throws std::invalid_argument unless it has an index.html that can be read.
    explicit WebFolder(const std::filesystem::path& folder);

    /// `path` is the request's, without the site's prefix.
    [[nodiscard]] HttpResponse answer(std::string_view path, const HttpRequest& request) const;

    /// Whether that file, or what is in that folder, would be given out. It need not exist yet.
    [[nodiscard]] bool exposes(const std::filesystem::path& path) const;

private:
    std::filesystem::path folder_;  ///< Not kept open, since a bundler may replace the whole folder.
};

}  // namespace tautline::net
