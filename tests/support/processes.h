#pragma once

#include <QList>
#include <QString>

namespace belay::test {

/// The ids of the living processes whose command line holds `mark`, such as the path of the test's temporary folder.
QList<qint64> processesMarked(const QString& mark);

} // namespace belay::test
