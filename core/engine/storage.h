#pragma once

#include "core/store/config/config.h"
#include "core/store/db/database.h"
#include "core/store/policies/layer_files.h"
#include "core/store/policies/policy_files.h"

#include <map>

namespace toolsluice::engine {

/// The files of one home, as the engines of one thread share them. Nothing is opened before it is needed.
class Storage {
public:
    explicit Storage(const store::Home& home, Clock clock = systemTime)
        : m_clock(std::move(clock)), m_config(home), m_database(home) {}

    const store::Home& home() const { return m_database.home(); }
    const Clock& clock() const { return m_clock; }
    Instant now() const { return m_clock(); }
    store::LiveConfig& config() { return m_config; }
    store::Database& database() { return m_database; }
    /// One for each file, so that its last good version outlives any session.
    store::LivePolicy& policyAt(const QString& path) {
        return m_policies.try_emplace(path, path).first->second;
    }
    /// Reads through policyAt().
    store::PolicyReader policyReader() {
        return [this](const QString& path) { return policyAt(path).current(); };
    }

private:
    Clock m_clock;
    store::LiveConfig m_config;
    store::Database m_database;
    std::map<QString, store::LivePolicy> m_policies;
};

} // namespace toolsluice::engine
