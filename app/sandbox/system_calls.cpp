#include "app/sandbox/steps.h"

#include <seccomp.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <vector>

namespace toolsluice::helper {

namespace {

/// Landlock can do this from Linux 6.12, whose headers a build may lack.
bool keepAbstractSocketsInside() {
    struct {
        std::uint64_t files = 0;
        std::uint64_t network = 0;
        std::uint64_t scopes = 1;
    } const rules;
    const long ruleset = ::syscall(SYS_landlock_create_ruleset, &rules, sizeof rules, 0);
    return ruleset >= 0 && ::syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}

void checkFilter(int result) {
    if (result < 0) {
        throw std::system_error(-result, std::generic_category(), "Cannot filter system calls");
    }
}

/// The kernel reads only the low half of an int's register.
scmp_arg_cmp argumentIs(unsigned index, scmp_datum_t value, scmp_datum_t mask = 0xFFFFFFFF) {
    return {index, SCMP_CMP_MASKED_EQ, mask, value};
}

} // namespace

void restrictSystemCalls(bool sharesNetwork) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    // With that flag set already, AppArmor could not give bubblewrap a profile of its own.
    checkFilter(seccomp_attr_set(filter, SCMP_FLTATR_CTL_NNP, 0));
    const auto refuse = [&](int call, int error, const std::vector<scmp_arg_cmp>& when = {}) {
        checkFilter(seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(error), call, when.size(), when.data()));
    };
    // io_uring makes sockets without socket().
    for (const int call :
         {SCMP_SYS(add_key), SCMP_SYS(keyctl), SCMP_SYS(request_key), SCMP_SYS(io_uring_setup)}) {
        refuse(call, ENOSYS);
    }
    refuse(SCMP_SYS(socket), EAFNOSUPPORT, {argumentIs(0, AF_VSOCK)});
    if (sharesNetwork && !keepAbstractSocketsInside()) {
        constexpr scmp_datum_t typeMask = 0xF;
        refuse(SCMP_SYS(socket), EACCES, {argumentIs(0, AF_UNIX)});
        // Either of a pair of these can send to any address.
        refuse(SCMP_SYS(socketpair), EACCES, {argumentIs(1, SOCK_DGRAM, typeMask)});
        refuse(SCMP_SYS(socketpair), EACCES, {argumentIs(1, SOCK_RAW, typeMask)});
    }
    checkFilter(seccomp_load(filter));
    seccomp_release(filter);
}

} // namespace toolsluice::helper
