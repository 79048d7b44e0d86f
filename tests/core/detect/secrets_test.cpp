#include "core/detect/secrets.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"

namespace toolsluice::test {

class SecretDetectorTest : public QObject {
    Q_OBJECT

private slots:
    void findsSecrets() {
        const QString tail(16, 'A');
        for (const char* prefix :
             {"AKIA", "ASIA", "ghp_", "ghr_", "github_pat_", "xoxb-", "rk_live_", "sk_test_", "sk-"}) {
            const QString token = prefix + tail;
            const std::vector<detect::SecretSpan> expected{{3, token.size()},
                                                           {token.size() + 4, token.size()}};
            QVERIFY2(detect::findSecrets("😀 " + token + ',' + token) == expected, prefix);
            QVERIFY(detect::findSecrets('a' + token).empty());
            QVERIFY(detect::findSecrets(token.chopped(1)).empty());
        }
        const QString header = QString("-----BEGIN RSA %1 KEY-----\n").arg("PRIVATE");
        const QString block = header + "sk-" + tail + "\n-----END RSA PRIVATE KEY-----";
        QVERIFY(detect::findSecrets("a " + block + " b") ==
                (std::vector<detect::SecretSpan>{{2, block.size()}}));
        QVERIFY(detect::findSecrets(header + "cut") ==
                (std::vector<detect::SecretSpan>{{0, header.size() + 3}}));
        QVERIFY(!detect::holdsSecret("-----BEGIN PUBLIC KEY-----"));
    }

    void knowsEachShapeForEveryUse() {
        const QString tail(20, 'Z');
        for (const char* prefix : {"AKIA", "ghp_", "sk-", "glpat-", "npm_", "password=", "Bearer "}) {
            const QString secret = prefix + tail;
            QVERIFY2(!detect::withoutSecrets(secret, "*").contains(tail), prefix);
            QVERIFY2(detect::looksSecret("VALUE", secret), prefix);
            QVERIFY2(!detect::withoutPossibleSecrets({secret}).first().contains(tail), prefix);
        }
    }

    void knowsEachNameForEveryUse() {
        for (const QString name :
             {"password", "passcode", "api-key", "signingkey", "connection-string", "otp"}) {
            QVERIFY2(detect::isSecretName(name.toStdString()), qPrintable(name));
            QVERIFY2(detect::looksSecret(name.toUpper(), "x"), qPrintable(name));
            QCOMPARE(detect::withoutPossibleSecrets({"--" + name, "x"}).last(), "…");
        }
    }

    void keepsHasSecretToTheDocumentedShapes() {
        QVERIFY(!detect::holdsSecret("password=made-up"));
        QVERIFY(!detect::holdsSecret("glpat-" + std::string(20, 'Z')));
    }
};

REGISTER_TEST(SecretDetectorTest)

} // namespace toolsluice::test

#include "secrets_test.moc"
