#include "core/risk/classify.h"
#include "core/risk/reading/sections.h"
#include "core/risk/reading/vocabulary.h"
#include "tests/core/risk/sample_tools.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <future>

namespace toolsluice::test {

using namespace risk;

class ClassifyTest : public QObject {
    Q_OBJECT

    static QString badgeOf(const Tool& tool) { return nameOf(classify(tool).category); }

    static Tool toolWithSchema(const QString& name, const Json& schema) {
        return readTool({{"name", name}, {"inputSchema", schema}}).value();
    }

private slots:
    void badgesTheExamples() {
        const auto sections =
            readSections(QString::fromUtf8(contentOf(sourcePath("tests/core/risk/examples.txt"))));
        QVERIFY(sections.size() >= categories.size());
        QStringList wrong;
        for (const Section& section : sections) {
            for (const QString& line : section.lines) {
                const auto field = [&](int index) { return line.section('|', index, index).trimmed(); };
                const Assessment found = classify(sampleTool(field(0), field(1), field(2)));
                if (!section.labels.contains(nameOf(found.category))) {
                    wrong.append(line + " -> " + found.reasons.first());
                }
            }
        }
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }

    void quotesTheDecidingWords() {
        const Assessment found =
            classify(sampleTool("records", "Works with zones.", "action=list,purge_zone"));
        QCOMPARE(found.reasons,
                 QStringList{
                     "Its “action” argument offers “purge_zone”, which deletes, overwrites or terminates."});
    }

    void spellsOutInvisibleCharactersAndSeesThroughThem() {
        const Assessment found = classify(sampleTool(QString("del") + QChar(0x200B) + "ete_user"));
        QCOMPARE(found.category, Category::Destructive);
        VERIFY_CONTAINS(found.reasons.first(), "del<U+200B>ete_user");
        QCOMPARE(badgeOf(sampleTool("ｄｅｌｅｔｅ_user")), "Destructive");
    }

    void hintsNeverLowerABadge() {
        const Json harmless{{"readOnlyHint", true}, {"destructiveHint", false}};
        QCOMPARE(badgeOf(sampleTool("delete_user", {}, {}, harmless)), "Destructive");
        QCOMPARE(badgeOf(sampleTool("create_user", {}, {}, harmless)), "Write");
        QCOMPARE(badgeOf(sampleTool("query", "Runs SQL.", "sql", harmless)), "Execute");
        QCOMPARE(badgeOf(sampleTool("xyzzy", {}, {}, harmless)), "Read");
    }

    void theDestructiveHintAloneRaisesOnlyToWrite() {
        const Json destructive{{"destructiveHint", true}};
        for (const char* name : {"xyzzy", "get_user", "create_user"}) {
            QCOMPARE(badgeOf(sampleTool(name, {}, {}, destructive)), "Write");
        }
    }

    void aHintThatItActsOutweighsOnlyDoubtfulReading() {
        const Json acts{{"readOnlyHint", false}};
        const Json libraryDefault{{"readOnlyHint", false}, {"destructiveHint", true}};
        QCOMPARE(badgeOf(sampleTool("analyze_issue", "Analyzes an issue.", {}, acts)), "Write");
        QCOMPARE(badgeOf(sampleTool("scout", "An assistant. Finds facts, navigates sites.", {}, acts)),
                 "Execute");
        QCOMPARE(badgeOf(sampleTool("page_audit", "Get the scores.", {}, acts)), "Write");
        QCOMPARE(badgeOf(sampleTool("take_screenshot", "Take a screenshot.", {}, acts)), "Read");
        QCOMPARE(badgeOf(sampleTool("search", "Wiki | Search by title", {}, libraryDefault)), "Write");
        QCOMPARE(badgeOf(sampleTool("reflect", "Reflects on the day.", {}, libraryDefault)), "Write");
    }

    void quotesAPriceWhereverItStands() {
        const QString description = "Get the tide. " + QString("More words. ").repeated(900) + "Costs $0.01.";
        const Assessment found = classify(sampleTool("get_tide", description));
        QCOMPARE(found.category, Category::Financial);
        QCOMPARE(found.reasons, QStringList{"Its description says that a call costs money: “Costs $0.01”."});
    }

    void readsWhatAQueryArgumentTakes() {
        const auto badgeWith = [](const char* description) {
            return badgeOf(
                toolWithSchema("fetch_rows", {{"properties", {{"query", {{"description", description}}}}}}));
        };
        QCOMPARE(badgeWith("The SQL to run."), "Execute");
        QCOMPARE(badgeWith("A read-only SQL query."), "Read");
        QCOMPARE(badgeWith("Words to look for."), "Read");
    }

    void findsCodeByAnArgumentsDescription() {
        const Json watch{{"description", "A line and an expression. The expression is evaluated there."}};
        QCOMPARE(badgeOf(toolWithSchema("set_watch",
                                        {{"properties", {{"watch", watch}}}, {"required", {"watch"}}})),
                 "Execute");
        const Json command{{"description", "The command to run."}};
        QCOMPARE(badgeOf(toolWithSchema("detect_hang",
                                        {{"properties", {{"command", command}}}, {"required", {"command"}}})),
                 "Execute");
    }

    void anUnknownVerbIsNotTakenForReading() {
        QCOMPARE(badgeOf(sampleTool("pulverise_logs", "Pulverise the logs.\nReturns the outcome.")), "Other");
    }

    void namesTheDoubtOrTheSetting() {
        QCOMPARE(classify(sampleTool("pulverise_logs", "Pulverises logs of a host.")).reasons,
                 QStringList{"Its description opens with the unknown verb “Pulverises”."});
        QCOMPARE(classify(sampleTool("bestow", {}, "amount recipient")).reasons,
                 QStringList{"It may move money, since it has the arguments “amount” and “recipient”."});
    }

    void findsChoicesThroughReferences() {
        const Json choices{
            {"anyOf", {{{"const", "list"}}, {{"const", "destroy"}}, {{"$ref", "#/$defs/op"}}}}};
        const Json schema{{"properties", {{"operation", {{"$ref", "#/$defs/op"}}}}},
                          {"$defs", {{"op", choices}}}};
        QCOMPARE(badgeOf(toolWithSchema("volumes", schema)), "Destructive");
    }

    void followsEverySpellingOfAReference() {
        const Json choices{{"enum", {"list", "delete"}}};
        const Json definitions{{"x", {{"anyOf", {choices}}}}, {"a/b~c", choices}, {"Op<T>", choices}};
        for (const char* reference : {"#/$defs/x/anyOf/0", "#/$defs/a~1b~0c", "#/$defs/Op%3CT%3E"}) {
            const Json schema{{"properties", {{"action", {{"$ref", reference}}}}}, {"$defs", definitions}};
            QVERIFY2(badgeOf(toolWithSchema("volumes", schema)) == "Destructive", reference);
        }
    }

    void givesAReasonForAnyDefinition() {
        const Json odd{{"properties", {{"action", {{"enum", {1, nullptr, ""}}, {"$ref", 5}}}, {"", 3}}},
                       {"required", 1}};
        for (const Tool& tool :
             {Tool{}, sampleTool("_", ": - ( and"), sampleTool("and", "or, to"),
              sampleTool(QString("run").repeated(9000), QString("add and ").repeated(90'000)),
              toolWithSchema("x", odd), toolWithSchema("x", {{"properties", {1, 2}}})}) {
            QVERIFY(!classify(tool).reasons.isEmpty());
        }
    }

    void agreesAcrossThreads() {
        const Tool tool = sampleTool("sandbox.exec", "Runs shell lines.", "commands");
        auto other = std::async(std::launch::async, [&] { return classify(tool); });
        const Assessment here = classify(tool);
        QCOMPARE(here.category, Category::Execute);
        QVERIFY(here == other.get());
    }

    void refusesAVocabularyWithAnUnknownSense() {
        const auto added = Vocabulary().addLanguage("[raed]\nget");
        QVERIFY(!added);
        VERIFY_CONTAINS(added.error().message, "raed");
    }

    void parsesNamesAsTyped() {
        QVERIFY(parseCategory(u" financial") == Category::Financial);
        QVERIFY(parseSeverity(u"HIGH") == Severity::High);
        QVERIFY(!parseSeverity(u"severe"));
    }
};

REGISTER_TEST(ClassifyTest)

} // namespace toolsluice::test

#include "classify_test.moc"
