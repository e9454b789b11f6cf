#pragma once

#include <QStringList>
#include <QTemporaryDir>

#include <memory>

class QObject;

namespace belay::test {

using TestFactory = std::unique_ptr<QObject> (*)();

bool registerTest(const char* file, TestFactory factory);

/// Drops every variable but the few that a process needs, so that no test can find a real key, model service,
/// socket or workspace, and makes the returned folder the home.
QTemporaryDir isolateEnvironment();

/// `PROGRAM NAME [Qt Test's arguments]` runs the class in NAME_test.cpp, and `PROGRAM` alone runs them all.
int runNamedTest(QStringList arguments);

} // namespace belay::test
