#pragma once

#include "core/base/result.h"
#include "core/policy/model/amount.h"
#include "core/policy/model/policy.h"

#include <deque>
#include <map>

namespace toolsluice::policy {

struct Caller {
    QString grant;
    /// Empty where the protocol has no session.
    QString session;
};

/// Names one total of one server.
struct TotalKey {
    QString counter;
    Duration window{};
    Scope scope = Scope::Grant;
    /// Empty for Scope::Server.
    QString grant;
    /// Empty except for Scope::Session.
    QString session;

    bool operator==(const TotalKey&) const = default;
    bool operator<(const TotalKey& other) const;
};

TotalKey totalKey(const Limit& limit, const Caller& caller);

struct Charge {
    TotalKey key;
    Amount cost;

    bool operator==(const Charge&) const = default;
};

/// The charges made on one server. A charge made at t counts while now < t + window, so also when the clock
/// has been set back to before t. An error denies the call.
class Totals {
public:
    virtual ~Totals() = default;

    virtual Result<Amount> used(const TotalKey& key, Instant now) const = 0;
    /// When the oldest charges that count at `now`, and sum to at least `amount`, will have left the window.
    virtual Result<Instant> whenFreed(const TotalKey& key, Amount amount, Instant now) const = 0;
};

class MemoryTotals final : public Totals {
public:
    void charge(const std::vector<Charge>& charges, Instant now);

    Result<Amount> used(const TotalKey& key, Instant now) const override;
    Result<Instant> whenFreed(const TotalKey& key, Amount amount, Instant now) const override;

private:
    struct Entry {
        Instant expiry;
        Amount cost;
    };
    struct Account {
        /// By expiry.
        std::deque<Entry> entries;
        Amount sum;
    };

    std::map<TotalKey, Account> m_accounts;
};

} // namespace toolsluice::policy
