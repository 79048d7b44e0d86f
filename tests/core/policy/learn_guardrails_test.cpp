#include "core/json/json.h"
#include "core/policy/explain/decisions.h"
#include "core/policy/format/writer.h"
#include "core/policy/learn/amend.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using policy::Verdict;

/// Each item of tests/fixtures/amend-cases.json is a request about one call, and what must then hold.
class LearnGuardrailsTest : public QObject {
    Q_OBJECT

    /// A call is [tool, arguments]. With no tool it reads a resource.
    static policy::CallLine lineOf(const Json& call, const Json& holder) {
        effects::Environment environment{.home = "/home/me",
                                         .project = "/home/me/app",
                                         .bases = {"/home/me/app"},
                                         .isRemote = holder.value("remote", false)};
        const QString tool = call[0].get<QString>();
        return {.tool = tool,
                .arguments = SharedJson(call[1]),
                .redacted = call.size() > 2 ? QStringList{call[2].get<QString>()} : QStringList(),
                .environment = std::make_shared<const effects::Environment>(std::move(environment)),
                .isResourceRead = tool.isEmpty()};
    }

    static policy::CompiledPolicy compiled(Json members) {
        members["version"] = "1+ext";
        members["default"] = members.value("default", "allow");
        return policy::CompiledPolicy(policy::readPolicy(compactJson(members)).value().policy);
    }

    static policy::Layers layersOf(const Json& each) {
        std::vector<policy::Layer> others;
        for (const auto& [key, kind] : {std::pair("managed", policy::LayerKind::Managed),
                                        std::pair("machine", policy::LayerKind::Machine),
                                        std::pair("base.json", policy::LayerKind::Shared)}) {
            if (each.contains(key)) {
                others.push_back({kind, QString(key) + ':', key, compiled(each[key])});
            }
        }
        return policy::Layers(compiled(each.value("own", Json::object())), others);
    }

    static policy::Layers edited(const policy::Layers& before, const policy::Amended& amended) {
        std::vector<policy::Layer> all = before.all();
        for (const policy::LayerEdit& edit : amended.edits) {
            std::ranges::find(all, edit.layer.prefix, &policy::Layer::prefix)->policy =
                policy::CompiledPolicy(edit.after);
        }
        return policy::Layers(all.back().policy, {all.begin(), all.end() - 1});
    }

    static policy::AmendRequest requestOf(const Json& each) {
        const auto wanted = QStringList{"allow", "deny", "ask"}.indexOf(each["want"].get<QString>());
        return {.wanted = static_cast<Verdict>(wanted),
                .breadth = each.value("thisToolOnly", false) ? policy::Breadth::AlikeCalls
                                                             : policy::Breadth::EveryTool,
                .knownTools = readToolList(each.value("tools", Json::array())).value(),
                .choice = each.value("choice", 0U)};
    }

    /// The guardrails of each edited layer, by its prefix.
    static QByteArray guardrailsIn(const policy::Amended& amended) {
        Json all = Json::object();
        for (const policy::LayerEdit& edit : amended.edits) {
            all[edit.layer.prefix.toStdString()] =
                json(policy::writePolicy(edit.after)).value("guardrails", Json::object());
        }
        return compactJson(all);
    }

private slots:
    void amends_data() {
        QTest::addColumn<QByteArray>("text");
        for (const Json& each : json(contentOf(sourcePath("tests/fixtures/amend-cases.json")))) {
            QTest::newRow(each["name"].get<std::string>().c_str()) << compactJson(each);
        }
    }

    void amends() {
        QFETCH(const QByteArray, text);
        const Json each = json(text);
        const policy::Layers before = layersOf(each);
        const policy::CallLine call = lineOf(each["call"], each);
        const Result<policy::Amended> amended = policy::amend(before, call, requestOf(each));
        if (each.contains("refused")) {
            VERIFY_CONTAINS(amended ? QString("An edit was made.") : amended.error().message,
                            each["refused"].get<QString>());
            return;
        }
        VERIFY_OK(amended);
        QCOMPARE(guardrailsIn(*amended), compactJson(each["guardrails"]));
        policy::DryRun after(edited(before, *amended), {});
        QCOMPARE(nameOf(after.judge(call).verdict), each["want"].get<QString>());
        for (const char* verdict : {"allow", "ask", "deny"}) {
            for (const Json& other : each.value(verdict, Json::array())) {
                QCOMPARE(compactJson(other) + nameOf(after.judge(lineOf(other, each)).verdict),
                         compactJson(other) + QString(verdict));
            }
        }
    }

    void namesTheLayerOfARule() {
        const auto parts = [](const QString& name) {
            const std::optional<policy::RuleName> rule = policy::parseRuleName(name);
            return rule ? policy::describeLayer(*rule) + '|' + rule->pointer : "none";
        };
        QCOMPARE(parts("builtin:own-files") + parts(""), "nonenone");
        QCOMPARE(parts("/tools/a:/ask_if/0"), "|/tools/a:/ask_if/0");
        QCOMPARE(parts("machine:/guardrails/files/deny/0"), "Every server|/guardrails/files/deny/0");
        QCOMPARE(parts("managed:more.json:/hide"), "Your organisation, through more.json|/hide");
        QCOMPARE(parts("/srv/base.json:/tools/x/ask_if/0"), "Shared file /srv/base.json|/tools/x/ask_if/0");
        QCOMPARE(parts("./machine:/default"), "Shared file ./machine|/default");
    }
};

REGISTER_TEST(LearnGuardrailsTest)

} // namespace toolsluice::test

#include "learn_guardrails_test.moc"
