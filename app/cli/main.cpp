#include "app/cli/invocation.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    QCoreApplication::setApplicationName("belay");
    QCoreApplication::setApplicationVersion(BELAY_VERSION);

    const belay::Verbs verbs = belay::allVerbs();
    belay::Invocation invocation(QCoreApplication::arguments(), verbs, QProcessEnvironment::systemEnvironment());
    return invocation.exec();
}
