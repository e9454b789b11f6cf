#include "models/protocol/coordination_tools.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

namespace {

struct PaintTool
{
    static constexpr auto name = "paint";
    static constexpr auto description = "Paints a wall.";
    QString wall;
    QStringList colours;
    Json coats;

    arguments::ArgumentList arguments()
    {
        using arguments::Need;
        return {{"wall", wall, Need::Required, "Which one."},
                {"colours", colours, "In order."},
                {"coats", coats, Need::Asked, arguments::typeSchema("integer"), {"layers"}},
                {"hurry", Need::Optional, Json()}};
    }
};

Result<PaintTool> paintCall(const char* given)
{
    return arguments::caught([given] { return arguments::readAs<PaintTool>(json(given)); });
}

} // namespace

class ToolArgumentsTest : public QObject
{
    Q_OBJECT

private slots:
    void theListGivesTheSchema()
    {
        QCOMPARE(arguments::specOf<PaintTool>().inputSchema, json(R"({
            "type": "object", "required": ["wall", "coats"], "properties": {
                "wall": {"type": "string", "description": "Which one."},
                "colours": {"type": "array", "items": {"type": "string"}, "description": "In order."},
                "coats": {"type": "integer"}}})"));
    }

    void theListGivesTheReader()
    {
        const PaintTool call = must(paintCall(R"({"wall": "north", "colours": ["red"], "layers": 2, "hurry": 1})"));
        QCOMPARE(call.wall, "north");
        QCOMPARE(call.colours, QStringList{"red"});
        QCOMPARE(call.coats, Json(2));
        QCOMPARE(must(paintCall(R"({"wall": "north", "colours": null})")).coats, Json());
    }

    void aRefusalNamesTheArgument()
    {
        VERIFY_ERROR(paintCall("{}"), ErrorCode::Invalid, R"("wall" is missing.)");
        VERIFY_ERROR(paintCall(R"({"wall": ""})"), ErrorCode::Invalid, "a string that is not empty");
        VERIFY_ERROR(paintCall(R"({"wal": "north"})"), ErrorCode::Invalid, R"(Did you mean "wall"?)");
        VERIFY_ERROR(paintCall(R"({"wall": "n", "colours": [1]})"), ErrorCode::Invalid, "a list of strings, not [1]");
        VERIFY_ERROR(paintCall(R"({"wall": "n", "coats": 1, "layers": 2})"), ErrorCode::Invalid, "mean the same");
        VERIFY_ERROR(paintCall("[]"), ErrorCode::Invalid, "Expected an object");
    }

    void aLenientToolPassesOverOtherKeysOnly()
    {
        const auto call = [](const char* given) {
            return arguments::readLeniently<arguments::CallTowerTool>(json(given));
        };
        QCOMPARE(must(call(R"({"mood": 1, "question": {"text": "Go?", "id": 2}})")).question->text, "Go?");
        VERIFY_ERROR(call(R"({"why": "bored"})"), ErrorCode::Invalid, "one of milestone, shared, blocked");
        VERIFY_ERROR(call(R"({"question": "Go?"})"), ErrorCode::Invalid, R"("question" must be an object)");
    }
};

BELAY_TEST(ToolArgumentsTest)
#include "tool_arguments_test.moc"
