#include "core/policy/eval/call_line.h"
#include "core/policy/explain/describe.h"
#include "core/policy/format/portable.h"
#include "core/policy/format/writer.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/random_policy.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using namespace policy;

class PropertiesTest : public QObject {
    Q_OBJECT

    static std::vector<CallLine> randomCalls(RandomPolicies& random, const QStringList& grants) {
        std::vector<CallLine> calls;
        Instant now;
        for (int i = 0; i < 60; ++i) {
            now += random.nextPause();
            calls.push_back({random.nextTool(),
                             SharedJson(random.nextArguments()),
                             now,
                             {grants.at(i % grants.size()), QString::number(i % 3)}});
        }
        return calls;
    }

    static std::vector<Limit> limitsOn(const Policy& policy, const QString& tool) {
        std::vector<Limit> limits = policy.allTools.limits;
        if (const RuleSet* checks = settingOf(policy, tool).checks) {
            limits.insert(limits.end(), checks->limits.begin(), checks->limits.end());
        }
        return limits;
    }

    /// Worked out apart from the engine, in tenths, which every random cost is a multiple of.
    static double tenthsCharged(const Policy& policy, const CallLine& call, const TotalKey& key) {
        double highest = 0;
        for (const Limit& limit : limitsOn(policy, call.tool)) {
            if (totalKey(limit, call.caller) == key) {
                const double cost = limit.incrementFrom ? (*call.arguments)->at("n").get<double>()
                                                        : limit.increment.value_or(1);
                highest = std::max(highest, std::round(cost * 10));
            }
        }
        return highest;
    }

    static std::vector<KnownTool> knownTools() {
        const SharedJson schema(
            json(R"({"properties": {"x": {"type": "string"}, "n": {"type": "number"}}})"));
        std::vector<KnownTool> tools;
        for (const QString& name : RandomPolicies::toolNames()) {
            tools.push_back({name, schema});
        }
        return tools;
    }

    static constexpr quint32 seedCount = 200;

private slots:
    void writingAndReadingKeepsEveryDecision() {
        for (quint32 seed = 0; seed < seedCount; ++seed) {
            RandomPolicies random(seed);
            const Policy original = random.nextGuardedPolicy();
            const ReadResult read = readPolicy(writePolicy(original));
            VERIFY_OK(read);
            QVERIFY2(read->policy == original, QByteArray::number(seed));
            DryRun before(original);
            DryRun after(read->policy);
            for (const CallLine& call : randomCalls(random, {"a", "b"})) {
                const Decision expected = before.judge(call);
                const Decision actual = after.judge(call);
                QCOMPARE(actual.verdict, expected.verdict);
                QCOMPARE(actual.rule + actual.message, expected.rule + expected.message);
            }
        }
    }

    void portableExportIsNeverLooser() {
        int allowed = 0;
        for (quint32 seed = 0; seed < seedCount; ++seed) {
            RandomPolicies random(seed);
            const Policy original = random.nextPolicy();
            const PortablePolicy portable =
                makePortable(original, seed % 2 ? knownTools() : std::vector<KnownTool>());
            QVERIFY(!usesExtensions(portable.policy));
            QCOMPARE(portable.changes.empty(), portable.policy == original);
            // A `server` limit is loosened between grants, and says so.
            const bool isLoosened = std::ranges::any_of(portable.changes, &PortableChange::isLoosened);
            DryRun strict(original);
            DryRun exported(portable.policy);
            for (const CallLine& call :
                 randomCalls(random, isLoosened ? QStringList{"a"} : QStringList{"a", "b"})) {
                if (exported.judge(call).verdict == Verdict::Allow) {
                    ++allowed;
                    QVERIFY2(strict.judge(call).verdict == Verdict::Allow, QByteArray::number(seed));
                }
            }
        }
        QVERIFY(allowed > 1000);
    }

    void portableExportOfGuardrailsAndLayersIsNeverLooser() {
        int allowedDespiteGuardrails = 0;
        for (quint32 seed = 0; seed < seedCount; ++seed) {
            RandomPolicies random(seed);
            Policy own = random.nextGuardedPolicy();
            std::vector<Layer> shared;
            if (seed % 2 == 0) {
                own.extends << "base.json";
                shared.push_back(
                    {LayerKind::Shared, "base.json:", {}, CompiledPolicy(random.nextGuardedPolicy())});
            }
            const Policy portable = makePortable(own, knownTools(), shared).policy;
            QVERIFY(!usesExtensions(portable));
            DryRun strict(Layers(CompiledPolicy(own), shared), {});
            DryRun exported(portable);
            for (const CallLine& call : randomCalls(random, {"a"})) {
                const Json& arguments = **call.arguments;
                const bool fitsSchema = arguments.value("x", Json("")).is_string() &&
                                        arguments.value("n", Json(0)).is_number() && !arguments.contains("X");
                if (fitsSchema && exported.judge(call).verdict == Verdict::Allow) {
                    allowedDespiteGuardrails += static_cast<int>(!own.guardrails.isEmpty());
                    QVERIFY2(strict.judge(call).verdict == Verdict::Allow, QByteArray::number(seed));
                }
            }
        }
        QVERIFY(allowedDespiteGuardrails > 30);
    }

    void noWindowHoldsMoreThanItsMaximum() {
        int filled = 0;
        for (quint32 seed = 0; seed < seedCount; ++seed) {
            RandomPolicies random(seed);
            const Policy policy = random.nextPolicy();
            DryRun dryRun(policy);
            std::vector<CallLine> sent;
            for (const CallLine& call : randomCalls(random, {"a", "b"})) {
                if (dryRun.judge(call).verdict != Verdict::Allow) {
                    continue;
                }
                sent.push_back(call);
                for (const Limit& limit : limitsOn(policy, call.tool)) {
                    double total = 0;
                    for (const CallLine& earlier : sent) {
                        const bool counts = *call.at < *earlier.at + limit.window;
                        total += counts ? tenthsCharged(policy, earlier, totalKey(limit, call.caller)) : 0;
                    }
                    QVERIFY2(total <= std::round(limit.max * 10), QByteArray::number(seed));
                    filled += static_cast<int>(total == std::round(limit.max * 10));
                }
            }
        }
        QVERIFY(filled > 100);
    }

    void aDecisionDespiteRedactionHoldsForTheRealValue() {
        for (quint32 seed = 0; seed < seedCount; ++seed) {
            RandomPolicies random(seed);
            const CompiledPolicy compiled(random.nextPolicy());
            for (const CallLine& call : randomCalls(random, {"a"})) {
                Json masked = **call.arguments;
                if (masked.contains("x") && !masked["x"].is_null()) {
                    masked["x"] = "[masked]";
                    const Verdict replayed =
                        compiled.evaluate(call.tool, &masked, {.redacted = {"/x"}}).verdict;
                    const Verdict real = compiled.evaluate(call.tool, &**call.arguments, {}).verdict;
                    QVERIFY(replayed == Verdict::Unknown || replayed == real);
                }
            }
        }
    }

    void aDamagedDocumentIsReadOrRefusedWithAPlace() {
        const QByteArray noise = "{}[],:\"\\/*`\n0e-a";
        for (quint32 seed = 0; seed < seedCount * 2; ++seed) {
            QRandomGenerator random(seed);
            QByteArray text = writePolicy(RandomPolicies(seed).nextGuardedPolicy());
            text[random.bounded(text.size())] = noise.at(random.bounded(noise.size()));
            text.truncate(seed % 4 == 0 ? random.bounded(text.size()) : text.size());
            const ReadResult read = readPolicy(text);
            QVERIFY(read ? readPolicy(writePolicy(read->policy)).has_value()
                         : read.error().all.front().position.offset <= text.size());
        }
    }
};

REGISTER_TEST(PropertiesTest)

} // namespace toolsluice::test

#include "properties_test.moc"
