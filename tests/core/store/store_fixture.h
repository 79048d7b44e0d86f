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

/// Judges and logs `call` as a gateway would.
inline Result<store::RecordedCall> recordUnder(const policy::Policy& policy, store::Database& database,
                                               const store::Call& call, const Clock& clock) {
    const policy::CompiledPolicy compiled(policy);
    return store::recordCall(database, call, clock, [&](const policy::Totals& totals, Instant now) {
        return compiled.evaluate(call.tool, call.arguments,
                                 {.caller = {call.grant, call.session}, .now = now, .totals = &totals});
    });
}

/// A store in a scratch folder, with a clock that the test moves.
struct StoreFixture {
    Scratch scratch;
    store::Home home = store::Home::at(scratch.home());
    store::Database database{home};
    ManualClock time;

    store::RecordedCall record(const policy::Policy& policy, store::Call call,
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
