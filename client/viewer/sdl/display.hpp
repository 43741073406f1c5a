#pragma once

namespace tautline::viewer {

/// SDL's connection to the display. Throws ViewError if there is none, where SDL alone would draw to nowhere.
class Display {
public:
    Display();
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display();
};

}  // namespace tautline::viewer
