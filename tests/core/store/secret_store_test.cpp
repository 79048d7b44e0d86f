#include "core/detect/secrets.h"
#include "core/mcp/client/discovery.h"
#include "core/mcp/upstream/stored_secrets.h"
#include "core/store/config/servers.h"
#include "core/store/secrets/secret_store.h"
#include "core/store/secrets/server_secrets.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

#include <QDir>

using namespace toolsluice;
using namespace toolsluice::test;

class SecretsTest : public QObject {
    Q_OBJECT

    struct Rig {
        Scratch scratch;
        store::Home home = store::Home::at(scratch.home());

        mcp::ServerSource sourceOf(const QString& name) const {
            return store::readConfig(home)->findServer(name)->source;
        }
        QStringList secretFiles() const {
            return QDir(home.dataFolder() + "/secrets").entryList(QDir::Files);
        }
    };

    /// Starts only if it is given `expected`.
    static mcp::CommandSource serverNeeding(const QString& expected) {
        return {.program = "sh",
                .arguments = {"-c", "test made-up-$1 = $NOTES_TOKEN && exec \"$0\" demo-server",
                              toolsluicePath(), expected},
                .environment = {{"NOTES_TOKEN", "made-up-" + expected}, {"MODE", "plain"}}};
    }

private slots:
    void tellsSecretsByNameOrValue() {
        for (const char* name :
             {"GITHUB_TOKEN", "apiKey", "STRIPE_KEY", "DB_PASS", "PGPASSWORD", "SENTRY_DSN"}) {
            QVERIFY2(detect::looksSecret(name, "x"), name);
        }
        QVERIFY(detect::looksSecret("DATABASE_URL", "postgres://me:made-up@db/notes"));
        for (const char* name : {"PATH", "PWD", "KEYBOARD", "AUTHOR", "DATABASE_URL"}) {
            QVERIFY2(!detect::looksSecret(name, "/srv/notes"), name);
        }
    }

    void aSecretInAFileKeepsALeadingByteOrderMark() {
        const Rig rig;
        const QString secret = QChar(0xFEFF) + QString("made-up");
        const auto reference = store::saveSecret(rig.home, secret, mcp::SecretPlace::File);
        QCOMPARE(store::readSecret(rig.home, reference.value()).value(), secret);
    }

    void keepsASecretOutOfTheConfigAndGivesItToTheServer() {
        SKIP_ON_WINDOWS("It needs a POSIX shell.");
        const Rig rig;
        VERIFY_OK(store::addServer(rig.home, {"notes", serverNeeding("one")}));
        QVERIFY(!contentOf(rig.home.configPath()).contains("made-up-one"));
        VERIFY_CONTAINS(contentOf(rig.home.configPath()), "plain");
        VERIFY_OK(mcp::discoverBlocking(rig.sourceOf("notes")));

        QVERIFY(QDir(rig.home.dataFolder() + "/secrets").removeRecursively());
        const auto discovered = mcp::discoverBlocking(rig.sourceOf("notes"));
        QVERIFY(!discovered);
        VERIFY_CONTAINS(discovered.error().message, "The value of NOTES_TOKEN is not available");
    }

    void deletesASecretWithItsLastUser() {
        SKIP_ON_WINDOWS("It needs a POSIX shell.");
        const Rig rig;
        VERIFY_OK(store::addServer(rig.home, {"notes", serverNeeding("one")}));
        VERIFY_OK(store::addServer(rig.home, {"copy", rig.sourceOf("notes")}));
        QVERIFY(!store::addServer(rig.home, {"notes", serverNeeding("refused")}));
        QCOMPARE(rig.secretFiles().size(), 1);

        VERIFY_OK(store::updateServer(rig.home, "notes",
                                      [](store::Server& server) { server.source = serverNeeding("two"); }));
        QVERIFY(!contentOf(rig.home.configPath()).contains("made-up-two"));
        QVERIFY(store::revealSecrets(rig.home, rig.sourceOf("notes")) ==
                mcp::ServerSource(serverNeeding("two")));
        VERIFY_OK(mcp::discoverBlocking(rig.sourceOf("copy")));
        VERIFY_OK(store::removeServer(rig.home, "copy"));
        QCOMPARE(rig.secretFiles().size(), 1);
        VERIFY_OK(store::updateServer(
            rig.home, "notes", [](store::Server& server) { server.source = mcp::CommandSource{"true"}; }));
        QCOMPARE(rig.secretFiles(), QStringList());
    }

    void leavesAValueThatTheUserWroteInTheConfig() {
        SKIP_ON_WINDOWS("It needs a POSIX shell.");
        const Rig rig;
        VERIFY_OK(store::editConfig(rig.home, [](store::Config& config) {
            config.servers.push_back({"notes", serverNeeding("one")});
            return Result<>();
        }));
        VERIFY_OK(store::updateServer(rig.home, "notes",
                                      [](store::Server& server) { server.recommendsOnFirstContact = true; }));
        VERIFY_CONTAINS(contentOf(rig.home.configPath()), "made-up-one");
        VERIFY_OK(mcp::discoverBlocking(rig.sourceOf("notes")));
    }

    void takesOnlyAWholeReferenceForOne() {
        const QString reference = "${keychain:0123456789abcdef}";
        QCOMPARE(mcp::SecretReference::parse(reference)->text(), reference);
        for (const char* other :
             {"${secret-file:../config.json}", "${env:TOKEN}", "${keychain:0123456789abcdef}\n"}) {
            QVERIFY2(!mcp::SecretReference::parse(other), other);
        }
    }

    void movesKeysOutOfArgumentsAndUrlsAndBack() {
        const Rig rig;
        const QString path = "Qm7Xk2pLw9Zr4TbV8nHs1YcD";
        const QString database = "postgres:/"
                                 "/me:made-up-2@db/x";
        const mcp::ServerSource command =
            mcp::CommandSource{"a", {"--token", "made-up 1", database, "-e", "A_PAT=made-up-3"}};
        const mcp::ServerSource remote = mcp::UrlSource{QUrl("https:/"
                                                             "/me:made-up%404@a.test/s/" +
                                                             path + "/mcp?team=a&apiKey=made-up-5")};
        for (const auto& [name, source] : {std::pair{"command", command}, std::pair{"remote", remote}}) {
            VERIFY_OK(store::addServer(rig.home, {name, source}));
            VERIFY_OK(store::recordUnregisteredRun(rig.home, name + QString("-seen"), source, {}));
            QVERIFY(store::revealSecrets(rig.home, rig.sourceOf(name)).value() == source);
        }
        const QByteArray config = contentOf(rig.home.configPath());
        QVERIFY2(!config.contains("made-up") && !config.contains(path.toUtf8()), config);
        VERIFY_CONTAINS(config, "@db/x");
        VERIFY_CONTAINS(config, "team=a");
        VERIFY_OK(store::removeServer(rig.home, "command"));
        VERIFY_OK(store::removeServer(rig.home, "remote"));
        QCOMPARE(rig.secretFiles(), QStringList());
    }
};

REGISTER_TEST(SecretsTest)

#include "secret_store_test.moc"
