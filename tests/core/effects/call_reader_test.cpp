#include "core/effects/call_reader.h"
#include "tests/core/policy/policy_text.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

class CallReaderTest : public QObject {
    Q_OBJECT

    static effects::Environment inProject() { return {.home = "/h", .project = "/p", .bases = {"/p"}}; }

    /// In the notation of the fixture.
    static QString described(const effects::Effects& effects) {
        QStringList texts;
        for (const effects::Effect& each : effects) {
            QString marks = QString(each.isUnclear() ? "?" : "") + (each.isPossible ? "~" : "") +
                            (each.file.reach == effects::Reach::Below ? "*" : "") +
                            (each.file.reach == effects::Reach::Inside ? "+" : "") +
                            (each.file.isElsewhere ? "^" : "") + (each.isRedacted ? "#" : "");
            texts << nameOf(each.kind) + marks + ':' +
                         (each.isFile() ? each.file.paths.join('+') : each.text);
        }
        return texts.join(", ").replace('\n', "\\n").replace(QChar::ByteOrderMark, "\\ufeff");
    }

    static effects::Effects read(const Json& arguments, const effects::Environment& environment = inProject(),
                                 const QStringList& redacted = {}) {
        return effects::readEffects("read_file", &arguments, {}, environment, redacted);
    }

private slots:
    void readsTheCases_data() {
        QTest::addColumn<QStringList>("fields");
        for (const QString& line :
             toQString(contentOf(sourcePath("tests/fixtures/effects.txt"))).split('\n')) {
            if (!line.isEmpty() && !line.startsWith('#')) {
                QTest::newRow(qPrintable(line)) << (line + ' ').split(" | ");
            }
        }
    }

    void readsTheCases() {
        QFETCH(QStringList, fields);
        const Json arguments = json(requoted(fields.at(1).toUtf8()));
        const policy::Policy policy =
            policyFrom(documentWith("'roles': {'t': " + fields.value(3, "{}").toUtf8() + '}'));
        QCOMPARE(
            described(effects::readEffects(fields.first(), &arguments, policy.rolesOf("t"), inProject())),
            fields.at(2).trimmed());
    }

    void pointsAtTheArgument() {
        QCOMPARE(read(json(requoted("{'a/b': [{'path': 'x'}]}"))).at(0).argument, "/a~1b/0/path");
    }

    void knowsNothingAboveAFileOnARemoteServer() {
        QCOMPARE(described(read({{"path", "~/a/../b"}, {"cwd", "/w"}}, {.home = "/h", .isRemote = true})),
                 "read^:~/b, read^:/w");
    }

    void readsOnlyFilesAndWebSitesFromAResource() {
        for (const auto& [uri, expected] :
             {std::pair("file:///a", "read:/a"), std::pair("https://x.test/", "host:x.test"),
              std::pair("memo://insights", "")}) {
            QCOMPARE(described(effects::readResourceEffects({{"uri", uri}}, inProject())), expected);
        }
    }

    void cannotTellWhatFindFindsWithoutADisk() {
        for (const char* line : {"find a -name b | xargs cat", "cd \"$(git rev-parse --show-toplevel)\""}) {
            QVERIFY2(read({{"command", line}}).back().isUnclear(), line);
            QVERIFY2(read({{"command", line}}, {.home = "/h", .isRemote = true}).back().isUnclear(), line);
        }
    }

    void cannotTellWhatFindFindsInAnEndlessTree() {
        effects::Environment environment = inProject();
        environment.listFolder = [](const QString& path, qsizetype) {
            return path.size() < 60 ? QStringList{"a", "b"} : QStringList();
        };
        QVERIFY(read({{"command", "find . -name c | xargs cat"}}, environment).back().isUnclear());
    }

    void saysNothingOfARedactedValue() {
        const Json arguments{{"paths", {"a", "[masked]"}}, {"token", "[masked]"}};
        QCOMPARE(described(read(arguments, inProject(), {"/paths/1", "/token"})), "read:/p/a, read#:");
        QCOMPARE(read(arguments, inProject(), {""}).size(), 8U);
    }

    void isUnclearPastItsLimits() {
        QVERIFY(read({{"path", QString("/a").repeated(3000)}}).at(0).isUnclear());
        QCOMPARE(described(read({{"path", QString("/.").repeated(3000) + "/a"}})), "read:/a");

        Json crowded{{"args", {"a"}}, {"repo", "b"}};
        for (int i = 0; i < 40; ++i) {
            crowded["cmd" + std::to_string(i)] = "true";
            crowded["owner" + std::to_string(i)] = "a";
        }
        VERIFY_CONTAINS(described(read(crowded)), "command?:true");
        VERIFY_CONTAINS(described(read(crowded)), "repo?:b");

        const effects::Effects many = read({{"paths", QStringList(30'000, "a")}, {"url", "x.test"}});
        QCOMPARE(many.size(), 10'002U);
        QCOMPARE(described({many.end() - 3, many.end()}), "read:/p/a, read?:/p, host?:");
    }
};

REGISTER_TEST(CallReaderTest)

} // namespace toolsluice::test

#include "call_reader_test.moc"
