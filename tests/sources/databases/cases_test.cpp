#include "tests/sources/databases/backend.h"

#include <QDir>

using namespace belay;
using namespace belay::test;

namespace {

/// One entry of a file in cases/, whose README.md explains the lines.
struct Case
{
    bool onPostgres = false;
    QString setUp;
    QStringList effects;
    QMap<QString, QString> lines;

    [[nodiscard]] QString expectation() const { return lines["expect"].section(" with: ", 0, 0); }
    [[nodiscard]] QString partOfMessage() const { return lines["expect"].section(" with: ", 1); }
};

std::vector<Case> casesIn(const QString& path, bool onPostgres)
{
    static const QRegularExpression directive(R"(\A-- (\w+): (.*)\z)");
    const QStringList known{"case", "on", "ignore", "meanwhile", "approve", "later", "look", "want", "expect"};
    std::vector<Case> cases;
    for (const QString& line : QString::fromUtf8(readFile(path)).split('\n')) {
        const QRegularExpressionMatch match = directive.match(line);
        const QString key = match.captured(1);
        const QString value = match.captured(2);
        Case& current = key == "case" || cases.empty() ? cases.emplace_back(Case{onPostgres}) : cases.back();
        if (!match.hasMatch())
            current.setUp += line + '\n';
        else if (key == "trigger")
            current.setUp += Backend::trigger(value.section(": ", 0, 0), value.section(": ", 1), onPostgres);
        else if (key == "propose" || key == "then")
            current.effects << value;
        else if (known.contains(key) && (key != "on" || QStringList{"sqlite", "postgresql", "both"}.contains(value)))
            current.lines[key] = value;
        else
            abortTest(path + " has the unknown line " + line);
    }
    const QString other = onPostgres ? "sqlite" : "postgresql";
    std::erase_if(cases, [&other](const Case& each) { return each.lines["on"] == other; });
    return cases;
}

/// Takes one case from the proposal to the undo.
class CaseRun
{
public:
    CaseRun(const PostgresServer& server, const Case& given)
        : m_case(given), m_shop(server, given.setUp, {}, patientLimits, given.onPostgres)
    {
        m_shop.config.ignore = given.lines["ignore"].split(' ', Qt::SkipEmptyParts);
        m_shop.source = must(openSource(m_shop.config, patientLimits));
    }

    void propose()
    {
        m_start = look();
        const Result<Preview> card = m_shop.source->preview(Fixture::edit(m_case.effects));
        QCOMPARE(look(), m_start);
        if (m_case.expectation() == "is refused" || (m_case.expectation() == "runs or is refused" && !card)) {
            QVERIFY2(!card, card ? qPrintable(outline(card->changes)) : "");
            VERIFY_CONTAINS(card.error().message, m_case.partOfMessage());
            return;
        }
        VERIFY_OK(card);
        approve(*card);
    }

private:
    QString look()
    {
        QStringList rows;
        for (const Json& row : m_shop.rows(m_case.lines.value("look", "SELECT 1"))) {
            QStringList cells;
            for (const Json& cell : row)
                cells << cellText(cell);
            rows << cells.join('|');
        }
        return rows.join("; ");
    }

    void letOthersWrite(const QString& when)
    {
        if (m_case.lines.contains(when))
            m_shop.run(m_case.lines[when]);
    }

    void approve(const Preview& card)
    {
        const qint64 second = QDateTime::currentSecsSinceEpoch();
        letOthersWrite("meanwhile");
        if (m_case.lines.contains("approve"))
            QVERIFY(waitUntil([second] { return QDateTime::currentSecsSinceEpoch() > second; }));
        const QString before = look();
        const Plan plan = Fixture::edit(m_case.effects);
        const Execution outcome = m_shop.source->execute({"action"}, plan, afterStorage(card.changes));
        if (m_case.expectation() == "goes stale") {
            QVERIFY2(std::holds_alternative<execution::Stale>(outcome), qPrintable(outline(outcome)));
            VERIFY_CONTAINS(outline(outcome), m_case.partOfMessage());
            QCOMPARE(look(), before);
            const std::optional<Preview>& fresh = std::get<execution::Stale>(outcome).fresh;
            QVERIFY(fresh);
            QCOMPARE(outline(m_shop.source->execute({"again"}, plan, afterStorage(fresh->changes))), "written");
            return;
        }
        QCOMPARE(outline(outcome), "written");
        if (m_case.expectation().startsWith("runs") && m_case.lines.contains("want"))
            QCOMPARE(look(), m_case.lines["want"]);
        undo(card, {.undoes = afterStorage(std::get<execution::Written>(outcome).changes)});
    }

    void undo(const Preview& card, const Plan& plan)
    {
        letOthersWrite("later");
        const QString before = look();
        const Result<Preview> inverse = m_shop.source->preview(plan);
        QCOMPARE(look(), before);
        if (!m_case.lines.contains("later")) {
            QVERIFY2(inverse.ok() == card.whyIrreversible.isEmpty(),
                     qPrintable(inverse ? card.whyIrreversible : inverse.error().message));
        }
        if (m_case.expectation() == "undo is refused") {
            VERIFY_ERROR(inverse, ErrorCode::Conflict, m_case.partOfMessage());
            return;
        }
        VERIFY_OK(inverse);
        QCOMPARE(outline(m_shop.source->execute({"undo"}, plan, afterStorage(inverse->changes))), "written");
        if (m_case.expectation() == "undo restores")
            QCOMPARE(look(), m_case.lines.value("want", m_start));
        else
            QVERIFY2(m_case.expectation().startsWith("runs"), "The expectation is unknown.");
    }

    const Case& m_case;
    Backend m_shop;
    QString m_start;
};

} // namespace

/// Patterns from real applications, each with its right outcome.
class CasesTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;
    std::vector<Case> m_cases;

private slots:
    void eachHasItsOutcome_data()
    {
        QTest::addColumn<int>("index");
        for (const QFileInfo& file : QDir(sourcePath("tests/sources/databases/cases")).entryInfoList({"*.sql"})) {
            for (const bool onPostgres : {false, true}) {
                for (Case& each : casesIn(file.filePath(), onPostgres)) {
                    QTest::newRow(qPrintable((onPostgres ? "PostgreSQL, " : "SQLite, ") + each.lines["case"]))
                        << static_cast<int>(m_cases.size());
                    m_cases.push_back(std::move(each));
                }
            }
        }
        QVERIFY(!m_cases.empty());
    }

    void eachHasItsOutcome()
    {
        QFETCH(int, index);
        CaseRun(m_server, m_cases.at(index)).propose();
    }
};

BELAY_TEST(CasesTest)
#include "cases_test.moc"
