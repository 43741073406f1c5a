#include "client/cli/view.hpp"

#include <iostream>
#include <stdexcept>

#include "client/viewer/sdl/show.hpp"

namespace tautline::client_cli {

void view([[maybe_unused]] const std::function<Client()>& join, [[maybe_unused]] const ViewOptions& options) {
#if TAUTLINE_VIEWER
    viewer::require_display();
    viewer::ShowOptions show{.screenshot = options.screenshot};
    if (options.seconds || options.screenshot) show.duration.emplace(options.seconds.value_or(0));
    Client client = join();
    viewer::show(client, show, std::cerr);
#else
    throw std::runtime_error("this program was built without the window. Use `tautline watch`, or run `./dev build`.");
#endif
}

}  // namespace tautline::client_cli
