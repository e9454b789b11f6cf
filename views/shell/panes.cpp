#include "views/shell/panes.h"

#include <QSettings>

namespace belay {
namespace {

constexpr auto activityHiddenSetting = "layout/activityHidden";

} // namespace

Panes::Panes(QWidget* tower, QWidget* pages, QWidget* card, QWidget* activity)
    : QSplitter(Qt::Vertical), m_tower(tower), m_pages(pages), m_activity(activity)
{
    tower->setMinimumWidth(200);
    card->setMinimumWidth(480);
    m_work->addWidget(tower);
    m_work->addWidget(pages);
    m_left->addWidget(m_work);
    m_across->addWidget(m_left);
    m_across->addWidget(card);
    addWidget(m_across);
    addWidget(activity);
    for (QSplitter* splitter : {m_work, m_left, m_across, static_cast<QSplitter*>(this)}) {
        splitter->setChildrenCollapsible(false);
        connect(splitter, &QSplitter::splitterMoved, this, [this, splitter] {
            const auto& [place, setting] = m_kept.at(splitter);
            QSettings().setValue(setting, splitter->sizes().at(place));
        });
    }
    share();
}

void Panes::arrange(Arrangement arrangement)
{
    if (std::exchange(m_arrangement, arrangement) != arrangement)
        share();
}

void Panes::toggleTower()
{
    if (m_arrangement != Arrangement::Sessions)
        m_towerAskedFor = !m_towerAskedFor;
    share();
}

void Panes::showActivity(bool shown)
{
    if (m_arrangement == Arrangement::Sessions)
        QSettings().setValue(activityHiddenSetting, !shown);
    else
        m_activityAskedFor = shown;
    share();
}

void Panes::dropActivity()
{
    m_hasActivity = false;
    m_activity->hide();
}

void Panes::keep(QSplitter* splitter, int place, const QString& setting, int extent)
{
    m_kept[splitter] = {place, "layout/" + setting};
    const int kept = QSettings().value(m_kept[splitter].second, extent).toInt();
    splitter->setStretchFactor(place, 0);
    splitter->setStretchFactor(1 - place, 1);
    // A pane that stretches gets what is left, whatever it asks for.
    splitter->setSizes({kept, kept});
}

void Panes::share()
{
    const bool isSessions = m_arrangement == Arrangement::Sessions;
    QSplitter* aboveActivity = isSessions ? m_left : this;
    if (m_activity->parentWidget() != aboveActivity)
        aboveActivity->addWidget(m_activity);
    m_activity->setVisible(m_hasActivity
                           && (isSessions ? !QSettings().value(activityHiddenSetting).toBool() : m_activityAskedFor));
    m_tower->setVisible(isSessions || m_towerAskedFor);
    m_pages->setMinimumWidth(m_arrangement == Arrangement::Inbox ? 260 : 360);

    keep(aboveActivity, 1, "activityHeight", 140);
    keep(m_work, 0, "towerWidth", 220);
    if (m_arrangement != Arrangement::Inbox)
        keep(m_across, 1, "cardWidth", 510);
    else if (m_towerAskedFor)
        keep(m_across, 0, "towerAndInboxWidth", 520);
    else
        keep(m_across, 0, "inboxWidth", 280);
}

} // namespace belay
