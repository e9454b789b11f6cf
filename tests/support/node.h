#pragma once

#include <QStringList>
#include <QTest>

namespace belay::test {

/// The path of a Node.js of that major version or later: the system's, or else the one that `./dev test` installed.
/// Empty if there is none, or if the packages of tests/interop are not installed.
QString nodeProgram(int leastVersion);

/// Arguments for Node.js that run `script`, a path from tests/interop, with whatever it serves bound to 127.0.0.1.
/// Some official packages would listen on every interface. Each listener prints "listening on PORT" to stderr.
QStringList loopbackOnly(const QString& script);

} // namespace belay::test

/// Skips the test without that Node.js. CI allows no such skip.
#define REQUIRE_NODE(leastVersion)                                                                                     \
    do {                                                                                                               \
        if (belay::test::nodeProgram(leastVersion).isEmpty()) {                                                        \
            const char* missing = "This needs Node.js " #leastVersion " and the packages that ./dev test installs.";   \
            QVERIFY2(qgetenv("CI") != "true", missing);                                                                \
            QSKIP(missing);                                                                                            \
        }                                                                                                              \
    } while (false)
