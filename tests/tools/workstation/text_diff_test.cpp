#include "models/presentation/text_diff.h"
#include "tests/support/testing.h"

#include <QRandomGenerator>

using namespace belay;

namespace {

QString drawn(const QByteArray& before, const QByteArray& after, int context = 3)
{
    QStringList lines;
    for (const DiffLine& line : diffText(before.toStdString(), after.toStdString(), context).lines)
        lines << " -+@\\"[static_cast<int>(line.kind)] + line.text;
    return lines.join('|');
}

QStringList randomLines(QRandomGenerator& random, int count, int kinds)
{
    QStringList lines;
    while (lines.size() < count)
        lines << QString::number(random.bounded(kinds));
    return lines;
}

std::string textOf(const QStringList& lines)
{
    return lines.isEmpty() ? std::string() : (lines.join('\n') + '\n').toStdString();
}

/// The lines of one side, as the diff gives them. Its numbers must count them.
QStringList sideOf(const TextDiff& diff, int DiffLine::*number)
{
    QStringList lines;
    for (const DiffLine& line : diff.lines) {
        if (line.*number > 0)
            lines << (line.*number == lines.size() + 1 ? line.text : "misnumbered");
    }
    return lines;
}

int longestCommonSubsequence(const QStringList& left, const QStringList& right)
{
    std::vector<int> row(right.size() + 1);
    for (const QString& line : left) {
        const std::vector<int> above = row;
        for (qsizetype y = 0; y < right.size(); ++y)
            row[y + 1] = line == right[y] ? above[y] + 1 : std::max(row[y], above[y + 1]);
    }
    return row.back();
}

} // namespace

class TextDiffTest : public QObject
{
    Q_OBJECT

private slots:
    void showsChangesWithTheirContext()
    {
        QCOMPARE(drawn("a\n", "a\n"), "");
        QCOMPARE(drawn("", "a\n"), "+a");
        QCOMPARE(drawn("1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n", "1\n2\n3\nfour\n5\n6\n7\n8\n10\n11\n", 1),
                 "@2 unchanged lines| 3|-4|+four| 5|@2 unchanged lines| 8|-9| 10| 11");
    }

    void noChangeIsInvisible()
    {
        QCOMPARE(drawn("a\n", "a"), "-a|+a|\\no line break at the end");
        QCOMPARE(drawn("a\nb\n", "a\r\nb\n"), "-a|+a⟨CRLF⟩| b");
        QCOMPARE(drawn("\ta\n", "    a\n"), "-→   a|+    a");
        QCOMPARE(drawn("a\n", "\uFEFFa\n"), "-a|+⟨U+FEFF⟩a");
        QCOMPARE(drawn("a\n", "a\n\uFEFFb\x1b[2K\rc\n"), " a|+⟨U+FEFF⟩b⟨U+001B⟩[2K⟨U+000D⟩c");
    }

    void aFileFromWindowsLooksLikeAnyOther()
    {
        QCOMPARE(drawn("\uFEFFa\r\nb\r\n", "\uFEFFa\r\nc\r\n"), drawn("a\nb\n", "a\nc\n"));
    }

    void isAShortestScriptBetweenRandomTexts()
    {
        QRandomGenerator random(5);
        for (int round = 0; round < 2'000; ++round) {
            const QStringList before = randomLines(random, random.bounded(25), 2 + round % 9);
            const QStringList after = randomLines(random, random.bounded(25), 2 + round % 7);
            if (before == after)
                continue;
            const TextDiff diff = diffText(textOf(before), textOf(after), 100);
            QCOMPARE(sideOf(diff, &DiffLine::oldNumber), before);
            QCOMPARE(sideOf(diff, &DiffLine::newNumber), after);
            QCOMPARE(diff.removed, before.size() - longestCommonSubsequence(before, after));
            QCOMPARE(diff.added - diff.removed, after.size() - before.size());
        }
    }

    void staysTrueWhenTheSearchGivesUp()
    {
        QRandomGenerator random(6);
        const QStringList before = randomLines(random, 100'000, 8);
        const QStringList after = randomLines(random, 100'000, 8);
        const TextDiff diff = diffText(textOf(before), textOf(after), 1'000'000);
        QVERIFY(sideOf(diff, &DiffLine::oldNumber) == before);
        QVERIFY(sideOf(diff, &DiffLine::newNumber) == after);
    }

    void findsScatteredChangesInALongFile()
    {
        QRandomGenerator random(7);
        const QStringList before = randomLines(random, 30'000, 500);
        QStringList after = before;
        for (qsizetype index = after.size() - 1; index >= 0; index -= 10)
            after.removeAt(index);
        const TextDiff diff = diffText(textOf(before), textOf(after));
        QCOMPARE(diff.removed, 3'000);
        QCOMPARE(diff.added, 0);
    }
};

BELAY_TEST(TextDiffTest)
#include "text_diff_test.moc"
