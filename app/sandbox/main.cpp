// The gateway's part in starting a sandbox. It runs before bubblewrap, again inside, and to mend its mounts:
//   outside CHANNEL own|shared [PORT|ADDRESS]... -- BUBBLEWRAP ARGS...
//   inside CHANNEL PROGRAM ARGS...
//   cover NAMESPACE COVER...

#include "app/sandbox/steps.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace toolsluice::helper {

using platform::SandboxMessage;

void tell(int channel, SandboxMessage kind, const std::string& text, int descriptor) {
    std::string bytes = static_cast<char>(kind) + text;
    iovec part{bytes.data(), bytes.size()};
    msghdr message{.msg_iov = &part, .msg_iovlen = 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof descriptor)> control{};
    if (descriptor >= 0) {
        message.msg_control = control.data();
        message.msg_controllen = control.size();
        cmsghdr* header = CMSG_FIRSTHDR(&message);
        *header = {
            .cmsg_len = CMSG_LEN(sizeof descriptor), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    }
    if (::sendmsg(channel, &message, MSG_NOSIGNAL) < 0) {
        ::_exit(EXIT_FAILURE);
    }
}

namespace {

/// `words` is the end of argv, so a null follows it.
void become(std::span<char* const> words) {
    const std::string program = words.empty() ? "" : words.front();
    checked(::execv(program.c_str(), words.data()), "Cannot start " + program + " or its interpreter");
}

void runOutside(int channel, bool hasOwnNetwork, std::span<char* const> words) {
    const auto split = std::ranges::find(words, std::string_view("--"));
    try {
        enterNamespaces(hasOwnNetwork);
        if (hasOwnNetwork) {
            openNetwork(channel, {words.begin(), split});
        }
    } catch (const std::system_error& error) {
        const bool isRefused = error.code() == std::errc::operation_not_permitted ||
                               error.code() == std::errc::permission_denied ||
                               error.code() == std::errc::no_space_on_device ||
                               error.code() == std::errc::invalid_argument;
        tell(channel, isRefused ? SandboxMessage::NoNamespace : SandboxMessage::Failed, error.what());
        return;
    }
    // This comes before bubblewrap, since the server can trace the part of it that stays inside.
    restrictSystemCalls(!hasOwnNetwork);
    // The whole group is sent SIGTERM. Were bubblewrap to end on it, the server would be killed unwarned.
    std::signal(SIGTERM, SIG_IGN);
    become({split == words.end() ? split : split + 1, words.end()});
}

void runInside(int channel, std::span<char* const> words) {
    std::signal(SIGTERM, SIG_DFL);
    tell(channel, SandboxMessage::Ready, {},
         checked(::open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC), "Cannot open the mount namespace"));
    if (char go = 0; ::read(channel, &go, 1) == 1) {
        // No descriptor that the gateway inherited may lead out of the sandbox.
        checked(::close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC), "Cannot close descriptors");
        become(words);
    }
}

int run(std::span<char* const> words) {
    const std::string_view step = words.size() > 3 ? words[1] : "";
    if (step != "outside" && step != "inside" && step != "cover") {
        std::fputs("toolsluice-sandbox is started by Toolsluice, and has no use on its own.\n", stderr);
        return 2;
    }
    const int descriptor = static_cast<int>(std::strtol(words[2], nullptr, 10));
    try {
        if (step == "cover") {
            renewCovers(descriptor, words.subspan(3));
            return EXIT_SUCCESS;
        }
        if (step == "inside") {
            runInside(descriptor, words.subspan(3));
        } else {
            runOutside(descriptor, words[3] != std::string_view("shared"), words.subspan(4));
        }
    } catch (const std::system_error& error) {
        if (step == "cover") {
            std::fputs(error.what(), stderr);
        } else {
            tell(descriptor, SandboxMessage::Failed, error.what());
        }
    }
    return EXIT_FAILURE;
}

} // namespace

} // namespace toolsluice::helper

int main(int count, char** words) {
    // In another's mount namespace, exit handlers would find nothing of ours.
    ::_exit(toolsluice::helper::run({words, static_cast<std::size_t>(count)}));
}
