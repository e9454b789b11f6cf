#include "models/base/cell.h"
#include "models/base/text.h"
#include "models/records/row_change.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class RowChangeTest : public QObject
{
    Q_OBJECT

    static RowChange updating(const char* before, const char* after, const QStringList& generated = {})
    {
        return {"t", RowOperation::Update, {{"id", 1}}, json(before), json(after), {"a", "b"}, generated};
    }

private slots:
    void onlyTheChangedColumnsAreApproved()
    {
        const QByteArray approved = fingerprint(updating(R"({"a": 10, "b": "x"})", R"({"a": 5, "b": "x"})"));
        QCOMPARE(fingerprint(updating(R"({"a": 10, "b": "y"})", R"({"a": 5, "b": "y"})")), approved);
        QVERIFY(fingerprint(updating(R"({"a": 3, "b": "x"})", R"({"a": 5, "b": "x"})")) != approved);
        QVERIFY(fingerprint(updating(R"({"a": 10, "b": "x"})", R"({"a": "5", "b": "x"})")) != approved);
        QCOMPARE(changedColumns(updating(R"({"a": 1, "b": 1})", R"({"a": 1.0, "b": 1})")), QStringList{"a"});
    }

    void whatIsSetWhenRunMayDiffer()
    {
        QCOMPARE(fingerprint(updating(R"({"a": 1, "b": "noon"})", R"({"a": 2, "b": "noon"})", {"b"})),
                 fingerprint(updating(R"({"a": 1, "b": "noon"})", R"({"a": 2, "b": "night"})", {"b"})));
    }

    void cellsReadPlainly()
    {
        QCOMPARE(cellText(Json(9'223'372'036'854'775'807)), "9223372036854775807");
        QCOMPARE(cellText(blobCell(QByteArray(2000, 'A'))), "x'41414141414141414141414141414141…' (2,000 bytes)");
        QCOMPARE(keyText(json(R"({"depot": "DEP-1", "supply": null})")), "depot=DEP-1, supply=NULL");
    }

    void invisibleCharactersAreSpelledOut()
    {
        QCOMPARE(revealInvisible("a\u202Eb\u202C\x1b[2J\n水"), "a⟨U+202E⟩b⟨U+202C⟩⟨U+001B⟩[2J⟨U+000A⟩水");
        QCOMPARE(revealInvisible("a\r\n\tb", LineBreaks::Keep), "a⟨U+000D⟩\n\tb");
        QCOMPARE(startOf("a\U0001D11E", 2), "a");
    }
};

BELAY_TEST(RowChangeTest)
#include "row_change_test.moc"
