#include "core/json/json.h"
#include "core/mcp/client/discovery.h"
#include "core/mcp/upstream/source.h"
#include "tests/core/mcp/fixture_servers.h"
#include "tests/support/registry.h"

#include <QSignalSpy>

namespace toolsluice::test {

namespace {

/// The tools' names, or the error.
QString discovered(const mcp::ServerSource& source, mcp::DiscoveryLimits limits = {}) {
    const auto server = mcp::discoverBlocking(source, limits);
    if (!server) {
        return server.error().message;
    }
    QStringList names;
    for (const Tool& tool : server->tools) {
        names << tool.name;
    }
    return names.join(' ');
}

mcp::CommandSource pagedDemo() {
    mcp::CommandSource demo = mcp::demoSource();
    demo.arguments << "--page-size"
                   << "4";
    return demo;
}

} // namespace

class DiscoveryTest : public QObject {
    Q_OBJECT

private slots:
    void listsEveryPageOfTheDemo() {
        mcp::Discovery discovery(pagedDemo());
        QList<qsizetype> counts;
        mcp::DiscoveredServer server;
        connect(&discovery, &mcp::Discovery::progressed, [&](qsizetype count) { counts << count; });
        connect(&discovery, &mcp::Discovery::finished,
                [&](const mcp::DiscoveryOutcome& outcome) { server = outcome.value(); });
        discovery.start();
        QVERIFY(eventually([&] { return server.tools.size() == 7; }));
        QCOMPARE(counts, (QList<qsizetype>{4, 7}));
        QCOMPARE(server.tools.front().hints.readOnly, true);
    }

    void findsTheDemoOnOnePageByDefault() {
        const auto server = mcp::discoverBlocking(mcp::demoSource(), {.maxPages = 1});
        VERIFY_OK(server);
        QCOMPARE(server->tools.size(), 7U);
    }

    void followsTheList_data() {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("expected");
        QTest::newRow("empty cursor and page")
            << R"({"pages":{"first":{"tools":[{"name":"b"}],"nextCursor":""},"":{"tools":[],"nextCursor":"x"},"x":{"tools":[{"name":"a"},{"name":"b"}],"nextCursor":null}}})"
            << "b a";
        QTest::newRow("empty cursor that starts over")
            << R"({"pages":{"first":{"tools":[{"name":"a"}],"nextCursor":""},"":{"tools":[{"name":"a"}],"nextCursor":""}}})"
            << "a";
        QTest::newRow("loop")
            << R"({"pages":{"first":{"tools":[],"nextCursor":"x"},"x":{"tools":[],"nextCursor":"x"}}})"
            << "The server's tool list never ends: it gave the same cursor twice.";
        QTest::newRow("endless") << R"({"endless":true})"
                                 << "The server's tool list has more than 5 pages.";
        QTest::newRow("failing page") << R"({"pages":{"first":{"tools":[{"name":"a"}],"nextCursor":"x"}}})"
                                      << "The server answered tools/list with error -32602: Unknown cursor";
        QTest::newRow("no list")
            << R"({"pages":{"first":{}}})"
            << "The server's tool list cannot be read: there is no \"tools\" list in it.";
        QTest::newRow("no tools") << "{}"
                                  << "";
    }

    void followsTheList() {
        QFETCH(QString, script);
        QFETCH(QString, expected);
        QCOMPARE(discovered(fixtureServer("listing", {script}), {.maxPages = 5}), expected);
    }

    void findsTheEraAndKeepsEachDefinitionWhole() {
        const QString tool = R"({"name":"a","outputSchema":{"type":"array"},"annotations":{"x":1},"new":[]})";
        for (const QString era : {"legacy", "modern", "strict"}) {
            const QString script = QString(R"({"era":"%1","pages":{"first":{"tools":[%2]}}})").arg(era, tool);
            const auto server = mcp::discoverBlocking(fixtureServer("listing", {script}));
            VERIFY_OK(server);
            QCOMPARE(server->info.era, era == u"legacy" ? mcp::Era::Legacy : mcp::Era::Modern);
            QCOMPARE(server->info.name, "listing");
            QCOMPARE(compactJson(*server->tools.at(0).definition), tool.toUtf8());
        }
    }

    void reportsTheCauseAndTheServersStderr() {
        SKIP_ON_WINDOWS("It needs a POSIX shell.");
        QCOMPARE(discovered(shellServer("echo 'API_KEY is not set' >&2; exit 1")),
                 "The server exited with status 1.\nThe server printed:\nAPI_KEY is not set");
        VERIFY_CONTAINS(discovered(shellServer("cat >/dev/null"), {.timeout = std::chrono::milliseconds(10)}),
                        "did not answer initialize");
    }

    void staysSilentOnceCancelled() {
        mcp::Discovery cancelled(pagedDemo());
        const QSignalSpy finished(&cancelled, &mcp::Discovery::finished);
        connect(&cancelled, &mcp::Discovery::progressed, &cancelled, &mcp::Discovery::cancel);
        const QSignalSpy progressed(&cancelled, &mcp::Discovery::progressed);
        cancelled.start();
        QVERIFY(eventually([&] { return !progressed.isEmpty(); }));
        VERIFY_OK(mcp::discoverBlocking(mcp::demoSource()));
        QCOMPARE(progressed.count(), 1);
        QVERIFY(finished.isEmpty());
    }
};

REGISTER_TEST(DiscoveryTest)

} // namespace toolsluice::test

#include "discovery_test.moc"
