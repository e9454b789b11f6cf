#include "app/platform/net/sse.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class SseTest : public QObject
{
    Q_OBJECT

    static std::vector<SseEvent> eventsIn(const QByteArrayList& pieces, qsizetype limit = 1000)
    {
        SseParser parser(limit);
        std::vector<SseEvent> events;
        for (const QByteArray& piece : pieces) {
            for (const SseEvent& event : must(parser.feed(piece)))
                events.push_back(event);
        }
        return events;
    }

private slots:
    void everySplitGivesTheSameEvents()
    {
        const QByteArray stream = "\xEF\xBB\xBF"
                                  "event: a\r\ndata: é\r\ndata:  two\r\n\r\n"
                                  ": comment\n\nevent: empty\ndata\n\n"
                                  "id: 7\rdata:x:y\r\r"
                                  "data: unfinished\n";
        const std::vector<SseEvent> expected{{"a", "é\n two"}, {"", "x:y"}};
        for (qsizetype first = 0; first <= stream.size(); ++first) {
            for (qsizetype second = first; second <= stream.size(); ++second)
                QVERIFY(eventsIn({stream.left(first), stream.mid(first, second - first), stream.mid(second)})
                        == expected);
        }
    }

    void onlyAWholeEventCanBeResumedFrom()
    {
        SseParser parser(100);
        VERIFY_OK(parser.feed("id: 1\nretry: 250\ndata:\n\nretry: soon\nid: 2\ndata: half"));
        QCOMPARE(parser.lastEventId(), "1");
        QCOMPARE(parser.retry().value().count(), 250);
    }

    void anEndlessLineIsRefused()
    {
        SseParser parser(100);
        VERIFY_OK(parser.feed(QByteArray(100, 'x')));
        VERIFY_ERROR(parser.feed("x"), ErrorCode::LimitExceeded, "100 bytes");
    }

    void anEndlessEventIsRefused()
    {
        VERIFY_ERROR(SseParser(100).feed(QByteArray("data: x\n").repeated(60)), ErrorCode::LimitExceeded, "100 bytes");
    }

    void theLimitIsForEachEvent() { QCOMPARE(eventsIn({QByteArray("data: x\n\n").repeated(500)}, 10).size(), 500U); }

    void aLargeEventMayArriveByteByByte()
    {
        const QByteArray data(2'000'000, 'x');
        SseParser parser(3'000'000);
        for (const char byte : QByteArray("data: " + data))
            QVERIFY(must(parser.feed({&byte, 1})).empty());
        QVERIFY(must(parser.feed("\n\n")).at(0).data == data);
    }
};

BELAY_TEST(SseTest)
#include "sse_test.moc"
