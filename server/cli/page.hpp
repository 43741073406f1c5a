#pragma once

#include <map>
#include <string>

#include <tautline/server_options.hpp>

// What the server gives to browsers.
namespace tautline::cli {

constexpr const char* site_file_name = "site.bin";

/// client/js as one module, which is compiled into the program. None if it was built without the page.
[[nodiscard]] std::map<std::string, WebFile> package_files();

/// Those, and the files of client/web.
[[nodiscard]] std::map<std::string, WebFile> page_files();

/// A v1::Site.
[[nodiscard]] WebFile site_file(const std::string& address_for_others);

}  // namespace tautline::cli
