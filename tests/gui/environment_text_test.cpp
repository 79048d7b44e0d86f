#include "gui/servers/source_text.h"
#include "tests/support/registry.h"

using namespace toolsluice;

class EnvironmentTextTest : public QObject {
    Q_OBJECT

private slots:
    void readsTextAsPeoplePasteIt() {
        const auto read =
            gui::readEnvironmentText("# keys\r\n\r\nexport A=1\r\n B = two words \r\nC=\"x=y\"\nD=\n"
                                     "KEY='first\nsecond'\n");
        VERIFY_OK(read);
        const QMap<QString, QString> expected{
            {"A", "1"}, {"B", "two words"}, {"C", "x=y"}, {"D", ""}, {"KEY", "first\nsecond"}};
        QCOMPARE(*read, expected);
    }

    void namesTheBadLineWithoutQuotingIt() {
        for (const char* text : {"A=1\nsk-secret", "A=1\nB=\"sk-secret"}) {
            const auto read = gui::readEnvironmentText(text);
            QVERIFY(!read);
            VERIFY_CONTAINS(read.error().message, "Line 2");
            QVERIFY(!read.error().message.contains("secret"));
        }
    }

    void readsBackWhatItWrites() {
        const QMap<QString, QString> environment{
            {"A", " padded "}, {"B", "\"quoted\""}, {"C", "one\n\n# two"}, {"D", "it's"}, {"E", "'open"}};
        QCOMPARE(gui::readEnvironmentText(gui::writeEnvironmentText(environment)).value(), environment);
    }
};

REGISTER_TEST(EnvironmentTextTest)
#include "environment_text_test.moc"
