#pragma once

#include <QByteArray>
#include <QString>

#include <map>

namespace belay::test {

/// Takes any bytes, and ends the program if they break a promise of its parser. True if the parser accepted them.
using FuzzTarget = bool (*)(const QByteArray& bytes);

/// By the name of their folder in tests/fuzz/corpus.
const std::map<QString, FuzzTarget>& fuzzTargets();

} // namespace belay::test
