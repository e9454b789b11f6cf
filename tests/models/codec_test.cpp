#include "models/base/codec.h"
#include "models/protocol/queries.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class CodecTest : public QObject
{
    Q_OBJECT

private slots:
    void aRecordSurvivesTheRoundTrip()
    {
        const Action action{.id = {"act_1"},
                            .status = ActionStatus::Stale,
                            .params = json(R"({"units": 9223372036854775807})"),
                            .checks = {{"In stock", true}},
                            .createdAt = Timestamp(Milliseconds(1'700'000'000'007))};
        const Json encoded = encode(action);
        QCOMPARE(encoded["status"], Json("stale"));
        QCOMPARE(encoded["created_at"], Json("2023-11-14T22:13:20.007Z"));
        QCOMPARE(encoded["replaced_by"], Json());
        QCOMPARE(encode(must(decode<Action>(encoded))), encoded);
    }

    /// Digests cover them.
    void jsonIsWrittenInTheLibrarysBytes()
    {
        Json value = {{"numbers", {0, -1, INT64_MIN, UINT64_MAX, 0.1, 1e300, 2.0}},
                      {"empty", {Json::object(), Json::array(), "", nullptr, true, false}},
                      {"a\"\xC3\xA9\n", "caf\xC3\xA9 \\ \""}};
        for (int byte = 0; byte < 256; ++byte)
            value["bytes"].push_back("a\n" + std::string(2, static_cast<char>(byte)));
        QCOMPARE(toBytes(value).toStdString(), value.dump(-1, ' ', false, Json::error_handler_t::replace));
    }

    void aPageIsNamedAfterItsItems() { QCOMPARE(encode(Page<Event>{}), json(R"({"events": [], "next": null})")); }

    void aMismatchNamesTheMember()
    {
        VERIFY_ERROR(decode<Session>(json(R"({"usage": {"input_tokens": "many"}})")), ErrorCode::Invalid,
                     R"("usage.input_tokens" must be a whole number)");
        VERIFY_ERROR(decode<ListActions>(json(R"({"status": ["open"]})")), ErrorCode::Invalid, "one of proposed, ");
        VERIFY_ERROR(decode<ListActions>(json(R"({"limit": 4294967297})")), ErrorCode::Invalid, "32 bits");
    }

    void deepOrBrokenTextIsRefused()
    {
        VERIFY_OK(parseJson(QByteArray(64, '[') + QByteArray(64, ']')));
        VERIFY_OK(parseJson("\"\\\"" + QByteArray(100, '[') + '"'));
        VERIFY_ERROR(parseJson(QByteArray(65, '[') + QByteArray(65, ']')), ErrorCode::LimitExceeded, "64");
        VERIFY_ERROR(parseJson(QByteArray("{}\0{", 4)), ErrorCode::Invalid, "NUL");
        VERIFY_ERROR(parseJson("{\"a\": 1e999}"), ErrorCode::Invalid, "1e999");
    }
};

BELAY_TEST(CodecTest)
#include "codec_test.moc"
