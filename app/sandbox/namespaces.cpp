#include "app/sandbox/steps.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace toolsluice::helper {

namespace {

void writeSetting(const std::string& path, const std::string& text) {
    const int file = checked(::open(path.c_str(), O_WRONLY | O_CLOEXEC), "cannot open " + path);
    checked(::write(file, text.data(), text.size()), "cannot write " + path);
    ::close(file);
}

ifreq requestFor(const std::string& interface) {
    ifreq request{};
    interface.copy(request.ifr_name, IFNAMSIZ - 1);
    return request;
}

void setAddress(int socket, const std::string& interface, unsigned long command, in_addr_t address) {
    ifreq request = requestFor(interface);
    const sockaddr_in value{.sin_family = AF_INET, .sin_addr = {address}};
    std::memcpy(&request.ifr_addr, &value, sizeof value);
    checked(::ioctl(socket, command, &request), "cannot add an address");
}

int boundSocket(int type, in_addr_t address, std::uint16_t port) {
    const int socket = checked(::socket(AF_INET, type | SOCK_CLOEXEC, 0), "cannot make a socket");
    const sockaddr_in place{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(address)}};
    checked(::bind(socket, reinterpret_cast<const sockaddr*>(&place), sizeof place), "cannot bind a port");
    return socket;
}

/// It takes only the resets that answer an attempt to connect: RST and ACK, with the sequence number 0.
int resetSocket() {
    constexpr unsigned resetAndAck = 0x14;
    std::array<sock_filter, 7> steps{
        {BPF_STMT(BPF_LDX | BPF_B | BPF_MSH, 0), BPF_STMT(BPF_LD | BPF_B | BPF_IND, 13),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, resetAndAck, 0, 3), BPF_STMT(BPF_LD | BPF_W | BPF_IND, 4),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 0, 1), BPF_STMT(BPF_RET | BPF_K, 80),
         BPF_STMT(BPF_RET | BPF_K, 0)}};
    const sock_fprog filter{steps.size(), steps.data()};
    const int socket =
        checked(::socket(AF_INET, SOCK_RAW | SOCK_CLOEXEC, IPPROTO_TCP), "cannot make a socket");
    checked(::setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter),
            "cannot filter packets");
    return socket;
}

} // namespace

void enterNamespaces(bool hasOwnNetwork) {
    const std::string user = std::to_string(::geteuid());
    const std::string group = std::to_string(::getegid());
    checked(::unshare(CLONE_NEWUSER | (hasOwnNetwork ? CLONE_NEWNET : 0)), "cannot make a user namespace");
    writeSetting("/proc/self/setgroups", "deny");
    writeSetting("/proc/self/uid_map", user + ' ' + user + " 1");
    writeSetting("/proc/self/gid_map", group + ' ' + group + " 1");
}

void openNetwork(int channel, std::span<char* const> portsAndAddresses) {
    constexpr std::uint16_t namePort = 53;
    const int control = checked(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), "cannot make a socket");
    ifreq loopback = requestFor("lo");
    loopback.ifr_flags = IFF_UP;
    checked(::ioctl(control, SIOCSIFFLAGS, &loopback), "cannot set up a network");
    tell(channel, platform::SandboxMessage::NameSocket, {},
         boundSocket(SOCK_DGRAM, INADDR_LOOPBACK, namePort));
    tell(channel, platform::SandboxMessage::ResetSocket, {}, resetSocket());

    int aliases = 0;
    for (const char* word : portsAndAddresses) {
        if (in_addr address{}; ::inet_pton(AF_INET, word, &address) == 1) {
            const std::string alias = "lo:" + std::to_string(++aliases);
            setAddress(control, alias, SIOCSIFADDR, address.s_addr);
            setAddress(control, alias, SIOCSIFNETMASK, INADDR_BROADCAST);
        } else {
            const auto port = static_cast<std::uint16_t>(std::strtoul(word, nullptr, 10));
            const int listener = boundSocket(SOCK_STREAM, INADDR_ANY, port);
            checked(::listen(listener, SOMAXCONN), "cannot listen");
            tell(channel, platform::SandboxMessage::Listener, {}, listener);
            ::close(listener);
        }
    }
}

} // namespace toolsluice::helper
