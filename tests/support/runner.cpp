#include "tests/support/runner.h"

#include <QFileInfo>
#include <QProcessEnvironment>
#include <QTest>

#include <map>

namespace belay::test {
namespace {

std::map<QString, TestFactory>& registeredTests()
{
    static std::map<QString, TestFactory> tests;
    return tests;
}

} // namespace

bool registerTest(const char* file, TestFactory factory)
{
    const QString name = QFileInfo(file).baseName().chopped(QStringView(u"_test").size());
    return registeredTests().emplace(name, factory).second;
}

QTemporaryDir isolateEnvironment()
{
    const QStringList kept{"PATH", "DISPLAY", "XAUTHORITY", "TMPDIR", "LD_LIBRARY_PATH", "CI"};
    for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
        if (!kept.contains(name) && !name.startsWith("QT") && !name.startsWith("BELAY_TEST_")
            && !name.endsWith("SAN_OPTIONS"))
            qunsetenv(qPrintable(name));
    }
    QTemporaryDir home;
    qputenv("HOME", home.path().toUtf8());
    qputenv("XDG_RUNTIME_DIR", home.path().toUtf8());
    qputenv("LANG", "C.UTF-8");
    // Qt's own five minutes are too few under a sanitiser, or with many seeds.
    qputenv("QTEST_FUNCTION_TIMEOUT", "900000");
    // Without an address, D-Bus clients look for the user's own session bus, and with it the real keychain.
    qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + home.filePath("no-bus").toUtf8());
    return home;
}

int runNamedTest(QStringList arguments)
{
    const QString wanted = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1) : QString();
    if (!wanted.isEmpty() && !registeredTests().contains(wanted)) {
        qCritical("This program has no test called %s.", qPrintable(wanted));
        return 2;
    }
    // Its attempt to start a debugger can hang, where a crash should just end the test.
    arguments << "-nocrashhandler";
    int failures = 0;
    for (const auto& [name, factory] : registeredTests()) {
        if (wanted.isEmpty() || name == wanted)
            failures += QTest::qExec(factory().get(), arguments);
    }
    return failures == 0 ? 0 : 1;
}

} // namespace belay::test
