#pragma once

#include <QByteArray>
#include <QString>

#include <map>

namespace belay::test {

/// Takes any bytes, and ends the program if they break a promise of its parser. True if the parser accepted them.
using FuzzTarget = bool (*)(const QByteArray& bytes);
/// By the name of their folder in tests/fuzz/corpus.
using FuzzTargets = std::map<QString, FuzzTarget>;

FuzzTargets fuzzTargets();

// Its parts, each in a file of its own.
FuzzTargets agentTargets();
FuzzTargets cardTargets();
FuzzTargets dashboardTargets();
FuzzTargets peopleTargets();
FuzzTargets settingTargets();
FuzzTargets sheetTargets();
FuzzTargets streamTargets();

/// Ends the program unless it holds.
void require(bool holds, const char* breach);

} // namespace belay::test
