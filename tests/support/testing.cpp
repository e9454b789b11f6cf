#include "tests/support/testing.h"

namespace belay::test {

bool waitUntil(const std::function<bool()>& condition)
{
    return QTest::qWaitFor(condition, 180'000);
}

int seedCount(int usual)
{
    const int asked = qEnvironmentVariableIntValue("BELAY_TEST_SEEDS");
    return asked > 0 ? asked : usual;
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
