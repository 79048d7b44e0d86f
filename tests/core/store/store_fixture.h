#pragma once

#include "core/json/json.h"
#include "core/policy/format/reader.h"
#include "core/store/log/call_log.h"
#include "tests/support/harness.h"

namespace toolsluice::test {

constexpr const char* denyAllPolicy = R"({"version":"1","default":"deny"})";
constexpr const char* allowAllPolicy = R"({"version":"1","default":"allow"})";

/// Allows the tool "pay" within one limit a minute, whose other keys are `limitKeys`.
inline policy::Policy payPolicy(const QByteArray& limitKeys) {
    const QByteArray text =
        R"({"version":"1","default":"deny","tools":{"pay":{"limits":[{"counter":"paid","window":"minute",)" +
        limitKeys + "}]}}}";
    return policy::readPolicy(text).value().policy;
}

struct LoggedDecision {
    qint64 id = 0;
    policy::Decision decision;
};

/// Judges and logs `call` in one transaction, as the engine does.
inline Result<LoggedDecision> recordUnder(const policy::Policy& policy, store::Database& database,
                                          const store::Call& call, const Clock& clock) {
    LoggedDecision logged;
    const auto judgeAndLog = [&] {
        store::Ledger totals(database, call.server);
        const Instant now = clock();
        const store::LimitedCall limited{call.tool, {call.grant, call.session}, {}, call.policyPath};
        if (Result<> carried = totals.carryOver(policy, limited, now); !carried) {
            return carried;
        }
        logged.decision = policy::CompiledPolicy(policy).evaluate(
            call.tool, call.arguments, {.caller = {call.grant, call.session}, .now = now, .totals = &totals});
        return store::CallRow(call).write(database, logged.decision, now).map([&](qint64 id) {
            logged.id = id;
        });
    };
    return database.write(judgeAndLog).map([&] { return logged; });
}

/// A store in a scratch folder, with a clock that the test moves.
struct StoreFixture {
    Scratch scratch;
    store::Home home = store::Home::at(scratch.home());
    store::Database database{home};
    ManualClock time;

    LoggedDecision record(const policy::Policy& policy, store::Call call,
                          const QByteArray& arguments = "{}") {
        const Json parsed = json(arguments);
        call.arguments = &parsed;
        auto recorded = recordUnder(policy, database, call, time.clock());
        if (!recorded) {
            qFatal("%s", qPrintable(recorded.error().message));
        }
        return *recorded;
    }

    std::vector<store::LogRow> rows(const store::LogFilter& filter = {}) {
        return store::readLog(database, filter, store::LogOrder::OldestFirst, 10'000).value();
    }
};

inline store::Call payCall(const QString& grant = "cursor", const QString& session = "s1") {
    return {.server = "bank", .grant = grant, .session = session, .tool = "pay"};
}

/// The error's message, or a text that no error has.
template <typename Value>
QString errorOf(const Result<Value>& result) {
    return result ? "(no error)" : result.error().message;
}

} // namespace toolsluice::test
