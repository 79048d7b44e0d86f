#include "core/store/config/modes.h"

#include "core/store/config/grants.h"

namespace toolsluice::store {

namespace {

Result<> setObservationEnd(const Home& home, const QString& server, const QString& label,
                           std::optional<Instant> end) {
    return editConfig(home, [&](Config& config) -> Result<> {
        Grant* grant = config.findGrant(server, label);
        if (grant == nullptr) {
            return failure(QString("The server '%1' has no client named '%2'.").arg(server, label));
        }
        grant->observesUntil = end;
        return {};
    });
}

} // namespace

Result<> setBlocksAll(const Home& home, bool blocksAll) {
    return editConfig(home, [&](Config& config) {
        config.settings.blocksAll = blocksAll;
        return Result<>();
    });
}

bool isObserving(const Grant& grant, Instant now) {
    return !grant.isRevoked && grant.observesUntil && now < *grant.observesUntil;
}

Result<> startObserving(const Home& home, const QString& server, const QString& label, Instant until) {
    return ensureGrant(home, server, label).and_then([&](const Grant& grant) -> Result<> {
        if (grant.isRevoked) {
            return failure(QString("The access of '%1' was revoked, so it cannot be observed.").arg(label));
        }
        return setObservationEnd(home, server, label, std::chrono::floor<std::chrono::seconds>(until));
    });
}

Result<> stopObserving(const Home& home, const QString& server, const QString& label, Instant now) {
    return setObservationEnd(home, server, label, std::chrono::floor<std::chrono::seconds>(now));
}

Result<> forgetObservation(const Home& home, const QString& server, const QString& label) {
    return setObservationEnd(home, server, label, std::nullopt);
}

} // namespace toolsluice::store
