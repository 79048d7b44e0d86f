#include "tests/support/registry.h"

#include <QCoreApplication>

int main(int argc, char** argv) {
    toolsluice::test::isolateFromUser();
    const QCoreApplication application(argc, argv);
    return toolsluice::test::runNamedTest(QCoreApplication::arguments());
}
