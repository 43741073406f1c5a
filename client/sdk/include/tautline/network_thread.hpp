#pragma once

#include <memory>

namespace tautline {

/// The thread that does clients' network work. Copies share it, and it ends with its last copy or client.
class NetworkThread {
public:
    NetworkThread();

private:
    friend class SocketDriver;
    struct Inside;
    std::shared_ptr<Inside> inside_;
};

}  // namespace tautline
