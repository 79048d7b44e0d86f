#include "core/store/log/log_destinations.h"

#include "core/detect/masking.h"
#include "core/json/json.h"
#include "core/policy/guardrails/trusted_list.h"
#include "core/policy/presets/conduct.h"
#include "core/store/log/log_effects.h"
#include "core/store/log/log_learning.h"
#include "core/store/tools/tool_snapshots.h"

namespace toolsluice::store {

namespace {

/// What each tool does with its text. It reads a server's tools once, and classifies only those that are
/// asked for.
class LoggedTextUses {
public:
    explicit LoggedTextUses(Database& database)
        : m_database(database), m_config(readConfig(database.home()).value_or(Config())) {}

    effects::TextUse of(const LogRow& row) {
        if (row.tool.isEmpty()) {
            return effects::TextUse::Query;
        }
        const auto [entry, isNew] = m_uses.try_emplace({row.server, row.tool});
        if (isNew) {
            entry->second = classify(row.server, row.tool);
        }
        return entry->second;
    }

private:
    struct Listing {
        std::vector<Tool> tools;
        policy::ToolReader reader;
    };

    const Listing& listingOf(const QString& server) {
        const auto [entry, isNew] = m_listings.try_emplace(server);
        if (isNew) {
            std::optional<ToolSnapshot> snapshot =
                loadToolSnapshot(m_database, server).value_or(std::nullopt);
            entry->second.tools = snapshot ? std::move(snapshot->tools) : std::vector<Tool>();
            entry->second.reader = policy::ToolReader(entry->second.tools);
        }
        return entry->second;
    }

    effects::TextUse classify(const QString& serverName, const QString& name) {
        const Listing& listing = listingOf(serverName);
        const Server* server = m_config.findKnownServer(serverName);
        const auto listed = std::ranges::find(listing.tools, name, &Tool::name);
        const Tool tool = listed == listing.tools.end() ? Tool{.name = name} : *listed;
        const auto chosen = server ? risk::chosenBadge(server->badgeOverrides, name) : std::nullopt;
        const effects::TextUse use =
            policy::ToolConduct(tool, listing.reader.assess(tool, chosen).category, listing.reader)
                .ofCall(Json::object())
                .textUse;
        return effects::textUseOnServer(use, server && server->isRemote());
    }

    Database& m_database;
    Config m_config;
    std::map<QString, Listing> m_listings;
    std::map<std::pair<QString, QString>, effects::TextUse> m_uses;
};

bool isKnownToBeSent(const LogRow& row) {
    return row.outcome != Outcome::NotSent && row.outcome != Outcome::Pending &&
           (!row.tool.isEmpty() || row.method == u"resources/read");
}

/// What is left of a cut link or a masked address is not where the data went.
bool isLoggedInFull(const effects::Destination& destination, const QStringList& redacted) {
    return !detect::isMaskedText(destination.text) &&
           std::ranges::none_of(redacted, [&](const QString& pointer) {
               return destination.argument == pointer || destination.argument.startsWith(pointer + '/');
           });
}

/// The uses of one destination, which are added from the newest back.
class DestinationUses {
public:
    void add(const LogRow& row, const QString& entry, effects::DestinationKind kind) {
        if (m_found.callCount == 0) {
            m_found.entry = entry;
            m_found.lastUse = row.time;
        }
        m_found.callCount += std::exchange(m_lastRowId, row.id) == row.id ? 0 : 1;
        m_found.kind = m_found.kind == effects::DestinationKind::Link ? kind : m_found.kind;
        if (!m_found.servers.contains(row.server)) {
            m_found.servers << row.server;
        }
        if (row.unenforcedVerdict.value_or(policy::Verdict::Allow) != policy::Verdict::Allow) {
            return;
        }
        if (row.outcome == Outcome::LeftToClient && row.approval == Approval::None) {
            weakenDoubt(DestinationDoubt::OnlyLeftToClient);
        } else if (kind == effects::DestinationKind::Link) {
            weakenDoubt(DestinationDoubt::OnlyLinked);
        } else if (!m_newestNaming) {
            m_newestNaming = Naming{row.id, row.session, row.time};
            weakenDoubt(DestinationDoubt::UsedOnce);
        } else if (row.session != m_newestNaming->session ||
                   m_newestNaming->time - row.time > std::chrono::hours(1)) {
            m_found.doubt.reset();
        } else if (row.id != m_newestNaming->rowId) {
            weakenDoubt(DestinationDoubt::UsedInOneRun);
        }
    }

    const LoggedDestination& found() const { return m_found; }

private:
    /// A call that the policy allowed, and that names it other than in a link.
    struct Naming {
        qint64 rowId;
        QString session;
        Instant time;
    };

    void weakenDoubt(DestinationDoubt doubt) {
        if (m_found.doubt) {
            m_found.doubt = std::max(*m_found.doubt, doubt);
        }
    }

    LoggedDestination m_found{.doubt = DestinationDoubt::OnlyObserved};
    qint64 m_lastRowId = 0;
    std::optional<Naming> m_newestNaming;
};

class DestinationTally {
public:
    explicit DestinationTally(Database& database) : m_textUses(database) {}

    void add(const LogRow& row) {
        const policy::CallLine call = callLineOf(row);
        const effects::ToolRoles& roles = m_roles.of(row);
        const effects::Effects all = policy::effectsOf(call, roles);
        const effects::TextUse use = m_textUses.of(row);
        const auto isLostHost = [](const effects::Effect& effect) {
            return effect.isRedacted && effect.kind == effects::EffectKind::Host;
        };
        bool isPartlyRead =
            use == effects::TextUse::Query ? std::ranges::any_of(all, isLostHost) : !call.redacted.isEmpty();
        for (const effects::Destination& each :
             effects::readDestinations(**call.arguments, all, roles, use)) {
            const auto entry = isLoggedInFull(each, call.redacted) ? entryFor(each) : std::nullopt;
            if (entry) {
                m_uses[entry->toCaseFolded()].add(row, *entry, each.kind);
            }
            isPartlyRead = isPartlyRead || !entry;
        }
        ++m_result.callCount;
        m_result.partlyReadCount += isPartlyRead ? 1 : 0;
    }

    qsizetype destinationCount() const { return std::ssize(m_uses); }

    LoggedDestinations finish(bool hasEarlierCalls) {
        m_result.hasEarlierCalls = hasEarlierCalls;
        for (const auto& [key, uses] : m_uses) {
            m_result.destinations.push_back(uses.found());
        }
        std::ranges::stable_sort(m_result.destinations, {}, [](const LoggedDestination& each) {
            return std::pair(each.doubt.has_value(), -each.callCount);
        });
        return std::move(m_result);
    }

private:
    /// To make an entry compiles a list, and most calls go to the same few places.
    std::optional<QString> entryFor(const effects::Destination& destination) {
        if (destination.isUnclear) {
            return std::nullopt;
        }
        const std::pair key(destination.kind, destination.text);
        if (const auto known = m_entries.find(key); known != m_entries.end()) {
            return known->second;
        }
        std::optional<QString> entry = policy::trustedEntryFor(destination);
        if (entry) {
            m_entries.emplace(key, *entry);
        }
        return entry;
    }

    LoggedRoles m_roles;
    LoggedTextUses m_textUses;
    std::map<std::pair<effects::DestinationKind, QString>, QString> m_entries;
    std::map<QString, DestinationUses> m_uses;
    LoggedDestinations m_result;
};

} // namespace

Result<LoggedDestinations> readLoggedDestinations(Database& database, const DestinationSearch& search,
                                                  const StopCheck& isStopped) {
    constexpr int rowsPerPage = 500;
    DestinationTally tally(database);
    LogFilter filter{.result = ResultFilter::Allowed, .server = search.server};
    int readCount = 0;
    for (bool mayHaveMore = true; mayHaveMore;) {
        const Result<LogPage> page =
            readLogPage(database, filter, LogOrder::NewestFirst, rowsPerPage, isStopped);
        if (!page) {
            return failure(page.error());
        }
        for (const LogRow& row : page->rows) {
            if (++readCount > search.maxCalls || tally.destinationCount() >= search.maxDestinations) {
                return tally.finish(true);
            }
            if (isKnownToBeSent(row)) {
                tally.add(row);
            }
            filter.beforeId = row.id;
        }
        mayHaveMore = page->mayHaveMore;
    }
    return tally.finish(false);
}

} // namespace toolsluice::store
