#include "core/policy/format/field.h"
#include "core/policy/guardrails/named_sets.h"
#include "core/policy/model/names.h"
#include "core/policy/operators/operator.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

using namespace policy;

class ConditionsTest : public QObject {
    Q_OBJECT

    /// Tells the result from outside, by what each of the four kinds of rule does with the call.
    static QByteArray resultOf(const QByteArray& rule, const QByteArray& arguments,
                               const effects::PathResolver& resolve = {}) {
        const auto decide = [&](const QByteArray& kind) {
            return callTool(policyForTool("'" + kind + "': [" + rule + "]"), arguments,
                            {.environment = {.resolvePath = resolve}});
        };
        const bool passes = decide("require").verdict == Verdict::Allow;
        const Decision stopped = decide("deny_if");
        const bool fires = stopped.verdict == Verdict::Deny;
        if (decide("ask_unless").verdict != (passes ? Verdict::Allow : Verdict::Ask) ||
            decide("ask_if").verdict != (fires ? Verdict::Ask : Verdict::Allow)) {
            return "asks differently";
        }
        if (passes) {
            return fires ? "true" : "none";
        }
        if (!fires) {
            return "false";
        }
        return decide("require").message.contains(", since ") && stopped.message.contains(", since ")
                   ? "unclear"
                   : "split";
    }

    /// Unless the operator asks about presence, a flag is false, so that a missing value could be taken to
    /// meet it.
    static QByteArray validOperand(Operator op) {
        const QByteArray flag = specOf(op).argument == ArgumentKind::Presence ? "true" : "false";
        for (const QByteArray& operand : QByteArrayList{"1", "[1]", "'a'", flag, "['/a']", "['a.test']"}) {
            if (Predicate::compile({{}, op, SharedJson(json(requoted(operand)))})) {
                return operand;
            }
        }
        qFatal("No operand here suits %s", qPrintable(nameOf(op)));
    }

    /// The JSON type that the schema's definition of a condition demands of an operator's value.
    static QString operandTypeInSchema(const Json& condition, Operator op) {
        for (const Json& clause : condition.at("allOf")) {
            if (clause.at(Json::json_pointer("/if/properties/op/enum"))
                    .get<QStringList>()
                    .contains(nameOf(op))) {
                const Json& value = clause.at(Json::json_pointer("/then/properties/value"));
                return value.at("type").get<QString>() +
                       (value.contains("items") ? " of " + value.at("items").at("type").get<QString>()
                                                : QString());
            }
        }
        return {};
    }

private slots:
    void followsTheTable_data() {
        QTest::addColumn<QStringList>("cells");
        for (const QByteArray& line : contentOf(sourcePath("tests/fixtures/conditions.txt")).split('\n')) {
            if (!line.isEmpty() && !line.startsWith('#')) {
                QTest::newRow(line.simplified()) << QString::fromUtf8(line).split(" | ");
            }
        }
    }

    void followsTheTable() {
        QFETCH(QStringList, cells);
        const auto cell = [&](int column) { return cells.at(column).trimmed().toUtf8(); };
        QCOMPARE(resultOf(ruleText(cell(1), cell(2), cell(3)), cell(4)), cell(0));
    }

    void treatsTheWayToAValueAlikeForEveryOperator() {
        for (const Operator op : allOperators) {
            const QByteArray rule = ruleText("x.y", nameOf(op).toUtf8(), validOperand(op));
            QCOMPARE(resultOf(rule, "{}"), "false");
            QCOMPARE(resultOf(rule, "{'x': null}"), "false");
            QCOMPARE(resultOf(rule, "{'x': 'text'}"), "unclear");
            QCOMPARE(resultOf(rule, "{'x': {'Y': 1}}"), "unclear");
            QCOMPARE(resultOf(rule, "{'x': {'y': 1, 'Y': 1}}"), "unclear");
            const bool excludes = op == Operator::Neq || op == Operator::NotIn;
            QCOMPARE(resultOf(rule, "{'x': {'y': null}}"), excludes ? "unclear" : "false");
        }
    }

    void matchesThePublishedSchemaAndManual() {
        const Json schema = json(contentOf(sourcePath("resources/schema/policy.schema.json")));
        const Json& condition = schema.at("definitions").at("condition");
        const QString manual = contentOf(sourcePath("docs/policy-language.md"));
        const QMap<OperandKind, QString> types{{OperandKind::Flag, "boolean"},
                                               {OperandKind::Values, "array"},
                                               {OperandKind::Number, "number"},
                                               {OperandKind::Text, "string"},
                                               {OperandKind::Texts, "array of string"}};
        QStringList names;
        for (const Operator op : allOperators) {
            names << nameOf(op);
            QCOMPARE(operandTypeInSchema(condition, op), types.value(specOf(op).operand.kind));
            QVERIFY2(manual.contains('`' + nameOf(op) + '`'), qPrintable(nameOf(op)));
        }
        QCOMPARE(condition.at("properties").at("op").at("enum").get<QStringList>(), names);
    }

    void theSchemaKnowsEveryGuardrailRoleAndSet() {
        const Json schema = json(contentOf(sourcePath("resources/schema/policy.schema.json")));
        const auto listAt = [&](const char* pointer) {
            return schema.at(Json::json_pointer(pointer)).get<QStringList>();
        };
        QCOMPARE(listAt("/properties/roles/additionalProperties/additionalProperties/enum"),
                 namesOf(effects::allRoles));
        QCOMPARE(listAt("/definitions/guardrail/properties/otherwise/enum"), namesOf(allAnswers));
        QCOMPARE(listAt("/definitions/sqlKind/enum"), namesOf(detect::sqlKinds));
        QStringList kinds;
        for (const auto& member : schema.at("properties").at("guardrails").at("properties").items()) {
            kinds << QString::fromStdString(member.key());
        }
        QCOMPARE(kinds, namesOf(guardrailKinds));
        QStringList sets;
        for (const GuardrailKind kind : guardrailKinds) {
            std::ranges::transform(namedSetsFor(kind), std::back_inserter(sets), &NamedSet::name);
        }
        sets.removeDuplicates();
        QCOMPARE(listAt("/definitions/entry/examples"), sets);
    }

    void keepsTheNumbersThatStoredAllowancesHash() {
        const QStringList released = QString("eq neq in not_in lt lte gt gte regex contains exists "
                                             "path_within host_in command_in has_secret")
                                         .split(' ');
        for (int number = 0; number < released.size(); ++number) {
            QCOMPARE(nameOf(static_cast<Operator>(number)), released[number]);
        }
    }

    void takesAPathAfterAByteOrderMarkForARelativeOne() {
        const QByteArray rule = ruleText("x", "path_within", "['/srv/app']");
        QCOMPARE(resultOf(rule, R"({'x': '\ufeff/srv/app/a'})"), "unclear");
        QCOMPARE(resultOf(rule, "{'x': '\xEF\xBB\xBF/srv/app/a'}"), "unclear");
    }

    void pointsAtAKeyThatStartsWithAByteOrderMark() {
        const Policy policy = policyForTool("'deny_if': [" + ruleText("**", "eq", "'a'") + "]");
        QCOMPARE(callTool(policy, R"({'\ufeffx': 'a'})").argument, "/\uFEFFx");
    }

    void findsASecretInAKeyWithoutNamingIt() {
        const QByteArray arguments = "{'x': {'sk-0123456789abcdef': 1}}";
        for (const auto& [kind, flag] : {std::pair{"deny_if", "true"}, std::pair{"require", "false"}}) {
            const Policy policy =
                policyForTool("'" + QByteArray(kind) + "': [" + ruleText("**", "has_secret", flag) + "]");
            QCOMPARE(callTool(policy, arguments).verdict, Verdict::Deny);
            QCOMPARE(callTool(policy, arguments).argument, "/x");
            QCOMPARE(callTool(policy, "{'x': {'y': 1}}").verdict, Verdict::Allow);
        }
    }

    void takesAUnicodeClassWithALongRepeat() {
        const auto compile = [](const char* pattern) {
            return Predicate::compile({{}, Operator::Regex, SharedJson(Json(pattern))});
        };
        const Result<Predicate> name = compile(R"(^[\p{L}\p{N} ]{1,500}$)");
        QVERIFY(name);
        for (const auto& [text, truth] :
             {std::pair{QString(500, u'ß'), Truth::True}, std::pair{QString(501, u'ß'), Truth::False},
              std::pair{QString("a;"), Truth::False}}) {
            const Json value(text);
            QCOMPARE(name->test(&value, {}).truth, truth);
        }
        const Result<Predicate> huge = compile(R"(\p{L}{1000}\p{L}{1000}\p{L}{1000})");
        QVERIFY(!huge && huge.error().message.contains("too large"));
    }

    void combinesConditions() {
        const QByteArray rule = "{'conditions': [{'path': 'args.a', 'op': 'gt', 'value': 0}, {'path': "
                                "'args.b', 'op': 'gt', 'value': 0}]}";
        QCOMPARE(resultOf(rule, "{'a': 1, 'b': 1}"), "true");
        QCOMPARE(resultOf(rule, "{'a': 1, 'b': '1'}"), "unclear");
        QCOMPARE(resultOf(rule, "{'a': '1', 'b': 0}"), "false");
        QCOMPARE(resultOf(rule, "{'a': 0, 'b': '1'}"), "false");
        QCOMPARE(resultOf("{'conditions': []}", "{}"), "true");
    }

    void doubtsAPathThatLinksLeadElsewhere() {
        const effects::PathResolver resolve = [](QString path) -> std::optional<QString> {
            if (path.contains("loop")) {
                return std::nullopt;
            }
            return path.replace("/srv/app/out", "/etc/ssl")
                .replace("/home/in", "/srv/app")
                .replace("/srv", "/mnt/srv");
        };
        const QByteArray rule = ruleText("x", "path_within", "['/srv/app']");
        QCOMPARE(resultOf(rule, "{'x': '/srv/app/a'}", resolve), "true");
        QCOMPARE(resultOf(rule, "{'x': '/home/a'}", resolve), "false");
        QCOMPARE(resultOf(rule, "{'x': '/srv/app/out/a'}", resolve), "unclear");
        QCOMPARE(resultOf(rule, "{'x': '/srv/app/out/../a'}", resolve), "unclear");
        QCOMPARE(resultOf(rule, "{'x': '/srv/app/b/../out'}", resolve), "unclear");
        QCOMPARE(resultOf(rule, "{'x': '/home/in/a'}", resolve), "unclear");
        QCOMPARE(resultOf(rule, "{'x': '/srv/app/loop'}", resolve), "unclear");
    }
};

REGISTER_TEST(ConditionsTest)

} // namespace toolsluice::test

#include "conditions_test.moc"
