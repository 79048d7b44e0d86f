#include "core/store/config/modes.h"

#include "core/store/config/grants.h"

namespace toolsluice::store {

namespace {

Result<> editObservation(const Home& home, const QString& server, const QString& label,
                         const std::function<void(Grant&)>& edit) {
    return editConfig(home, [&](Config& config) -> Result<> {
        Grant* grant = config.findGrant(server, label);
        if (grant == nullptr) {
            return failure(QString("The server '%1' has no client named '%2'.").arg(server, label));
        }
        edit(*grant);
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

Result<> startObserving(const Home& home, const QString& server, const QString& label, Instant until,
                        Denials denials) {
    return ensureGrant(home, server, label).and_then([&](const Grant& grant) -> Result<> {
        if (grant.isRevoked) {
            return failure(QString("The access of '%1' was revoked, so it cannot be observed.").arg(label));
        }
        return editObservation(home, server, label, [&](Grant& stored) {
            stored.observesUntil = std::chrono::floor<std::chrono::seconds>(until);
            stored.keepsDenials = denials == Denials::Keep;
        });
    });
}

Result<> stopObserving(const Home& home, const QString& server, const QString& label, Instant now) {
    return editObservation(home, server, label, [&](Grant& grant) {
        grant.observesUntil = std::chrono::floor<std::chrono::seconds>(now);
    });
}

Result<> forgetObservation(const Home& home, const QString& server, const QString& label) {
    return editObservation(home, server, label, [](Grant& grant) {
        grant.observesUntil.reset();
        grant.keepsDenials = false;
    });
}

} // namespace toolsluice::store
