#include "core/base/files.h"
#include "core/store/log/log_export.h"
#include "tests/core/store/store_fixture.h"
#include "tests/support/registry.h"

#include <sys/resource.h>

#include <csignal>

namespace toolsluice::test {

class FullDiskTest : public QObject {
    Q_OBJECT

    /// The error of `write` while no file may grow past 100 bytes.
    template <typename Write>
    static QString errorWithLittleRoom(const Write& write) {
        rlimit usual{};
        ::getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit tight{100, usual.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        ::setrlimit(RLIMIT_FSIZE, &tight);
        QString error = errorOf(write());
        ::setrlimit(RLIMIT_FSIZE, &usual);
        std::ignore = std::signal(SIGXFSZ, handler);
        return error;
    }

private slots:
    void leavesAFileAsItWas() {
        const Scratch scratch;
        const QString path = scratch.write("policy.json", allowAllPolicy);
        for (const qsizetype size : {101, 1'000'000}) {
            VERIFY_CONTAINS(errorWithLittleRoom([&] {
                                return writeFileAtomically(path, QByteArray(size, 'x'),
                                                           NewFileAccess::OwnerOnly);
                            }),
                            qt_error_string(EFBIG));
            QCOMPARE(contentOf(path), allowAllPolicy);
        }
    }

    void leavesAnEarlierExportAsItWas() {
        StoreFixture fixture;
        const QString path = fixture.scratch.write("calls.csv", "earlier");
        const auto exportAll = [&] {
            return store::exportLog(fixture.database, {}, store::ExportFormat::Csv, path);
        };
        // First less than Qt buffers, then more.
        for (const int rows : {1, 300}) {
            for (int row = 0; row < rows; ++row) {
                fixture.record({}, payCall());
            }
            VERIFY_CONTAINS(errorWithLittleRoom(exportAll), qt_error_string(EFBIG));
            QCOMPARE(contentOf(path), "earlier");
        }
    }
};

REGISTER_TEST(FullDiskTest)

} // namespace toolsluice::test

#include "full_disk_test.moc"
