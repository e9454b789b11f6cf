#include "models/items/tower_model.h"
#include "tests/support/towers/outline.h"

#include <QAbstractItemModelTester>
#include <QRandomGenerator>
#include <QSignalSpy>

using namespace belay;
using namespace belay::test;

namespace {

std::vector<TowerRow> randomTowerRows(QRandomGenerator& random, const QString& prefix)
{
    std::vector<TowerRow> rows;
    for (const char* letter : {"a", "b", "c", "d"}) {
        if (prefix.size() == 3 || random.bounded(3) == 0)
            continue;
        const QString id = prefix + letter;
        rows.push_back({.id = id,
                        .name = id,
                        .state = static_cast<WorkState>(random.bounded(7)),
                        .children = randomTowerRows(random, id)});
    }
    if (random.bounded(4) == 0)
        std::ranges::shuffle(rows, random);
    return rows;
}

std::vector<TowerRow> towerRowsIn(const TowerModel& model, const QModelIndex& parent = {})
{
    std::vector<TowerRow> rows;
    for (int row = 0; row < model.rowCount(parent); ++row) {
        const QModelIndex index = model.index(row, 0, parent);
        rows.emplace_back(model.at(index)).children = towerRowsIn(model, index);
    }
    return rows;
}

} // namespace

class TowerModelTest : public QObject
{
    Q_OBJECT

private slots:
    void anyReadingCanFollowAnyOther()
    {
        QRandomGenerator random(7);
        TowerModel model;
        const QAbstractItemModelTester tester(&model);
        for (int round = 0; round < 60; ++round) {
            const Tower tower{.work = randomTowerRows(random, {})};
            model.setTower(tower);
            QCOMPARE(outline(towerRowsIn(model)), outline(tower.work));
        }
    }

    void oneChangeAmongTwoHundredAgentsTouchesOneRow()
    {
        Tower tower{.work = {{.id = "s"}}};
        for (int agent = 0; agent < 200; ++agent)
            tower.work[0].children.push_back({.id = QString::number(agent)});
        TowerModel model;
        const QSignalSpy inserted(&model, &TowerModel::rowsInserted);
        const QSignalSpy changed(&model, &TowerModel::dataChanged);
        model.setTower(tower);
        const QPersistentModelIndex agent = model.index(150, 0, model.index(0, 0));

        tower.work[0].children[150].tool = "run_sql";
        tower.work[0].children.erase(tower.work[0].children.begin());
        model.setTower(tower);
        QCOMPARE(inserted.size(), 1);
        QCOMPARE(changed.size(), 1);
        QCOMPARE(agent.row(), 149);
        QCOMPARE(model.at(agent).tool, "run_sql");
    }
};

BELAY_TEST(TowerModelTest)
#include "tower_model_test.moc"
