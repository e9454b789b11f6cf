#include "tests/support/runner.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    const QTemporaryDir home = belay::test::isolateEnvironment();
    const QCoreApplication application(argc, argv);
    return belay::test::runNamedTest(QCoreApplication::arguments());
}
