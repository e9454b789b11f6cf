#include "models/base/back_off.h"
#include "tests/support/testing.h"

using namespace belay;

class BackOffTest : public QObject
{
    Q_OBJECT

private slots:
    void theWaitDoublesUpToItsLongest()
    {
        QList<qint64> waits;
        for (const int earlier : {0, 1, 2, 3, 4, std::numeric_limits<int>::max()})
            waits << backOffAfter(earlier, Milliseconds(50), Milliseconds(250)).count();
        QCOMPARE(waits, (QList<qint64>{50, 100, 200, 250, 250, 250}));
    }
};

BELAY_TEST(BackOffTest)
#include "back_off_test.moc"
