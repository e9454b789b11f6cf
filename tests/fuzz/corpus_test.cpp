#include "tests/fuzz/targets/targets.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

#include <QDir>

using namespace belay;
using namespace belay::test;

/// The fuzzers' starting points, and the inputs with which they have found a fault.
class CorpusTest : public QObject
{
    Q_OBJECT

private slots:
    void anInputIsAcceptedOnlyIfItsNameSaysSo()
    {
        for (const auto& [name, target] : fuzzTargets()) {
            const QFileInfoList files = QDir(sourcePath("tests/fuzz/corpus/" + name)).entryInfoList(QDir::Files);
            QVERIFY2(!files.isEmpty(), qPrintable(name));
            for (const QFileInfo& file : files) {
                QVERIFY2(target(readFile(file.filePath())) == (file.suffix() == "accepted"),
                         qPrintable(file.filePath()));
            }
        }
    }
};

BELAY_TEST(CorpusTest)
#include "corpus_test.moc"
