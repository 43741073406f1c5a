#include "client/viewer/sdl/show.hpp"

#include <thread>

#include "client/viewer/sdl/viewer.hpp"
#include "common/time.hpp"

namespace tautline::viewer {

void require_display() { const Display display; }

void show(Client& client, const ShowOptions& options, std::ostream& warnings) {
    Viewer viewer(client);
    if (!viewer.has_font()) {
        warnings << "warning: no font was found, so the status line is in the title bar. Install one, such as "
                    "DejaVu Sans (fonts-dejavu-core).\n";
    }
    const Time opened = Clock::now();
    while (true) {
        const Time frame_start = Clock::now();
        const bool open = viewer.handle_input();
        viewer.draw();
        if (!open || (options.duration && frame_start - opened >= *options.duration)) break;
        viewer.window().present();
        // Presenting waits for the display, except when the window is hidden or the driver cannot. Sleeping for
        // a little less than a refresh spares the processor then, and otherwise takes no time.
        std::this_thread::sleep_until(frame_start + 0.9 * viewer.window().refresh_period());
    }
    if (options.screenshot) viewer.window().save_png(*options.screenshot);
    const ConnectionStatus status = client.status();
    if (const auto& broken = status.ended ? status.ended : status.reconnecting) throw ConnectionError(*broken);
}

}  // namespace tautline::viewer
