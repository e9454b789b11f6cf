#include "tests/support/testing.h"

namespace belay::test {

bool waitUntil(const std::function<bool()>& condition)
{
    return QTest::qWaitFor(condition, 180'000);
}

void abortTest(const QString& message)
{
    qFatal("%s", qPrintable(message));
}

Json json(const char* text)
{
    return must(parseJson(text));
}

} // namespace belay::test
