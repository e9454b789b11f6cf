#pragma once

#include "models/base/enum_names.h"
#include "models/base/ids.h"
#include "models/base/json.h"
#include "tests/support/runner.h"

#include <QTest>

#include <functional>

/// Makes the class the test of its file. Follow it with `#include "NAME_test.moc"`.
#define BELAY_TEST(Class)                                                                                              \
    const bool registered##Class =                                                                                     \
        belay::test::registerTest(__FILE__, [] { return std::unique_ptr<QObject>(new (Class)); });

#define VERIFY_OK(expression)                                                                                          \
    do {                                                                                                               \
        const auto& checkedResult = (expression);                                                                      \
        QVERIFY2(checkedResult.ok(), checkedResult ? "" : qPrintable(checkedResult.error().message));                  \
    } while (false)

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QByteArray complaint = belay::test::complaintUnlessIn(text, part);                                       \
        QVERIFY2(complaint.isEmpty(), complaint.constData());                                                          \
    } while (false)

/// Passes if the Result failed with that code, and its message holds `part`.
#define VERIFY_ERROR(expression, errorCode, part)                                                                      \
    do {                                                                                                               \
        const auto& checkedResult = (expression);                                                                      \
        QVERIFY2(!checkedResult.ok(), "It succeeded.");                                                                \
        VERIFY_CONTAINS(checkedResult.error().message, part);                                                          \
        QCOMPARE(checkedResult.error().code, errorCode);                                                               \
    } while (false)

namespace belay {

// How QCOMPARE prints our types.
template<NamedEnum E>
char* toString(const E& value)
{
    return qstrdup(qPrintable(nameOf(value)));
}

template<class Tag>
char* toString(const Id<Tag>& id)
{
    return qstrdup(qPrintable(id.text));
}

} // namespace belay

template<>
inline char* QTest::toString(const belay::Json& t)
{
    return qstrdup(belay::toBytes(t).constData());
}

namespace belay::test {

/// Runs the event loop until `condition` holds. False only after three minutes, which even a sanitised build on a
/// busy machine never needs.
[[nodiscard]] bool waitUntil(const std::function<bool()>& condition);

/// How many seeds a property test tries: `usual`, unless BELAY_TEST_SEEDS asks for another number.
int seedCount(int usual);

/// Ends the test program with `message`. For set-up that cannot go on.
[[noreturn]] void abortTest(const QString& message);

/// The value of a Result that the test only needs as set-up.
template<class T>
T must(Result<T> result)
{
    if (!result)
        abortTest(result.error().message);
    return *std::move(result);
}

/// Mind that moc overlooks a test class whose raw strings hold an unbalanced quote or bracket.
Json json(const char* text);

QByteArray complaintUnlessIn(const QString& text, const auto& part)
{
    return text.contains(part) ? QByteArray() : "Not in: " + text.left(2000).toUtf8();
}

} // namespace belay::test
