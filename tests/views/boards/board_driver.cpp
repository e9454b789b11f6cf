#include "tests/views/boards/board_driver.h"

#include <QAbstractBarSeries>
#include <QApplication>
#include <QBarSet>
#include <QChartView>
#include <QFileDialog>
#include <QMenu>

namespace belay::test {

void BoardDriver::openNewest()
{
    press("goToDashboards");
    clickRow("dashboardList", 0);
}

QWidget& BoardDriver::tile(const QString& title)
{
    QWidget* found = nullptr;
    const auto look = [&] {
        for (QWidget* candidate : window().findChildren<QWidget*>("tile")) {
            if (candidate->isVisible() && candidate->accessibleName() == title)
                found = candidate;
        }
        return found != nullptr;
    };
    if (!waitUntil(look))
        abortTest("The window has no tile called " + title);
    return *found;
}

QString BoardDriver::textIn(const QString& title, const QString& name)
{
    const auto* part = tile(title).findChild<QWidget*>(name);
    return part && part->isVisible() ? part->property("text").toString() + part->property("plainText").toString()
                                     : QString();
}

QChartView& BoardDriver::chartIn(const QString& title)
{
    auto* chart = tile(title).findChild<QChartView*>();
    if (!chart || !waitUntil([chart] { return chart->isVisible() && !chart->chart()->series().isEmpty(); }))
        abortTest(title + " shows no chart: " + textIn(title, "widgetMessage"));
    return *chart;
}

Json BoardDriver::barsIn(const QString& title)
{
    Json sets = Json::array();
    for (const QBarSet* set : dynamic_cast<QAbstractBarSeries&>(*chartIn(title).chart()->series().front()).barSets()) {
        Json& values = sets.emplace_back(Json::array());
        for (int index = 0; index < set->count(); ++index)
            values.push_back(set->at(index));
    }
    return sets;
}

void BoardDriver::pick(QWidget& owner, const QString& button, const QString& entry)
{
    if (!waitUntil([&] { return std::ranges::any_of(owner.findChildren<QAction*>(entry), &QAction::isEnabled); }))
        abortTest(entry + " is not enabled.");
    for (QWidget* candidate : owner.findChildren<QWidget*>(button)) {
        if (candidate->isVisible())
            QTest::mouseClick(candidate, Qt::LeftButton);
    }
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    for (QAction* action : menu ? menu->actions() : QList<QAction*>()) {
        if (action->objectName() == entry && action->isEnabled())
            return QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
    }
    abortTest("No menu offers " + entry);
}

void BoardDriver::saveTo(const QString& path)
{
    auto& chooser = find<QFileDialog>("exportChooser");
    fill("fileNameEdit", path);
    static_cast<QDialog&>(chooser).accept();
}

} // namespace belay::test
