#include "app/agents/providers/failure.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class FailureTest : public QObject
{
    Q_OBJECT

private slots:
    void errorsAreToldApart()
    {
        using enum Failure::Kind;
        const std::vector<std::tuple<int, QByteArray, Failure::Kind>> cases{
            {429, R"({"error": {"message": "x", "details": {"error_code": "enforced_spend_limit_reached"}}})",
             OutOfCredit},
            {429, R"({"error": {"message": "Too many tokens for your context limit tier"}})", Busy},
            {400, R"([{"error": {"code": 400, "message": "API key not valid."}}])", WrongKey},
            {400, R"({"error": {"code": "context_length_exceeded", "message": "x"}})", ContextTooLong},
            {400, R"({"error": {"type": "exceed_context_size_error", "message": "x"}})", ContextTooLong},
            {400, R"({"object": "error", "message": "This model's maximum context length is 8192"})", ContextTooLong},
            {400, R"({"error": {"message": "x", "metadata": {"raw": "prompt is too long"}}})", ContextTooLong},
            {413, "", ContextTooLong},
            {404, R"({"error": "model 'qwen' not found"})", NotFound},
            {502, "<html>Bad gateway</html>", Busy},
            {422, R"({"detail": "x"})", Refused}};
        for (const auto& [status, body, kind] : cases)
            QVERIFY2(httpFailure(status, {}, body, {}).kind == kind, body.constData());
        QVERIFY(reportedFailure(json(R"({"type": "overloaded_error"})")).mayPass());
        QVERIFY(!reportedFailure(json(R"({"type": "invalid_request_error"})")).mayPass());
    }

    void theServerSaysWhetherToRetry()
    {
        QVERIFY(httpFailure(400, {{"x-should-retry", "true"}}, "", {}).mayPass());
        QVERIFY(!httpFailure(402, {{"x-should-retry", "true"}}, "", {}).mayPass());
    }

    void theServerSaysHowLongToWait()
    {
        const Timestamp now = fromIsoText("2030-01-01T00:00:00.000Z").value();
        const std::vector<std::pair<HttpHeaders, qint64>> cases{
            {{{"retry-after", "7"}}, 7'000},
            {{{"retry-after", "7"}, {"retry-after-ms", "250.4"}}, 250},
            {{{"retry-after", "Tue, 01 Jan 2030 00:00:30 GMT"}}, 30'000},
            {{{"retry-after", "Tue, 01 Jan 2030 00:00:30 GMT"}, {"date", "Tue, 01 Jan 2030 00:00:20 GMT"}}, 10'000},
            {{{"retry-after", "Mon, 01 Jan 2029 00:00:00 GMT"}}, 0},
            {{{"retry-after", "1e300"}}, 1'000'000'000'000},
            {{{"retry-after", "-5"}}, 500},
            {{{"retry-after", "nan"}}, 500},
            {{{"retry-after", "soon"}}, 500}};
        for (const auto& [headers, expected] : cases)
            QCOMPARE(retryDelay(httpFailure(429, headers, "", now), 1, 0).count(), expected);
    }

    void otherwiseTheWaitDoubles()
    {
        QCOMPARE(retryDelay({}, 3, 0).count(), 2'000);
        QCOMPARE(retryDelay({}, 3, 1).count(), 1'500);
        QCOMPARE(retryDelay({}, 90, 0).count(), 8'000);
    }
};

BELAY_TEST(FailureTest)
#include "failure_test.moc"
