#pragma once

#include "models/client/tower_watch.h"
#include "tests/support/testing.h"

/// Waits until that part of a TowerWatch's tower has this outline.
#define VERIFY_OUTLINE(watch, part, expected)                                                                          \
    do {                                                                                                               \
        const auto current = [&] { return (watch).tower() ? belay::test::outline((watch).tower()->part) : "?"; };      \
        QVERIFY2(belay::test::waitUntil([&] { return current() == (expected); }), qPrintable(current()));              \
    } while (false)

namespace belay::test {

/// Rows on one line, as in "Count:running(ops:directing(reader:running))".
QString outline(const std::vector<TowerRow>& rows);

/// The timers below `owner` that have this name and are running.
QList<QTimer*> runningTimers(const QObject& owner, const QString& name);
/// Lets their time pass at once, and returns how many there were.
int expire(const QObject& owner, const QString& name);

} // namespace belay::test
