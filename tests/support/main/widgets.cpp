#include "tests/support/runner.h"

#include <QApplication>

int main(int argc, char** argv)
{
    const QTemporaryDir home = belay::test::isolateEnvironment();
    const QApplication application(argc, argv);
    return belay::test::runNamedTest(QApplication::arguments());
}
