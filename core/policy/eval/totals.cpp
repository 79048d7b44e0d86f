#include "core/policy/eval/totals.h"

#include <algorithm>
#include <tuple>

namespace toolsluice::policy {

bool TotalKey::operator<(const TotalKey& other) const {
    const auto fields = [](const TotalKey& key) {
        return std::tie(key.counter, key.window, key.scope, key.grant, key.session);
    };
    return fields(*this) < fields(other);
}

TotalKey totalKey(const Limit& limit, const Caller& caller) {
    return {.counter = limit.counter,
            .window = limit.window,
            .scope = limit.scope,
            .grant = limit.scope == Scope::Server ? QString() : caller.grant,
            .session = limit.scope == Scope::Session ? caller.session : QString()};
}

void MemoryTotals::charge(const std::vector<Charge>& charges, Instant now) {
    for (const Charge& charge : charges) {
        auto& [entries, sum] = m_accounts[charge.key];
        while (!entries.empty() && entries.front().expiry <= now) {
            sum = sum - entries.front().cost;
            entries.pop_front();
        }
        const Instant expiry = now + charge.key.window;
        const auto place = std::ranges::upper_bound(entries, expiry, {}, &Entry::expiry);
        entries.insert(place, {expiry, charge.cost});
        sum = sum + charge.cost;
    }
}

Result<Amount> MemoryTotals::used(const TotalKey& key, Instant now) const {
    const auto account = m_accounts.find(key);
    if (account == m_accounts.end()) {
        return Amount();
    }
    Amount sum = account->second.sum;
    for (const Entry& entry : account->second.entries) {
        if (entry.expiry > now) {
            break;
        }
        sum = sum - entry.cost;
    }
    return sum;
}

Result<Instant> MemoryTotals::whenFreed(const TotalKey& key, Amount amount, Instant now) const {
    const auto account = m_accounts.find(key);
    if (account == m_accounts.end()) {
        return now;
    }
    Instant when = now;
    Amount freed;
    for (const Entry& entry : account->second.entries) {
        if (freed >= amount) {
            break;
        }
        if (entry.expiry > now) {
            freed = freed + entry.cost;
            when = entry.expiry;
        }
    }
    return when;
}

} // namespace toolsluice::policy
