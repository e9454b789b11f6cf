#include "models/items/automations_model.h"

#include "models/items/wording.h"
#include "models/items/work_wording.h"

#include <QRegularExpression>

namespace belay {
namespace {

/// Its first line, without the marks of Markdown's headings, bold and code.
QString gistOfAnswer(const QString& answer)
{
    static const QRegularExpression marks(R"(\A#+ |(\*\*|`)(.+?)\1)");
    return Wording::line(answer.section('\n', 0, 0)).replace(marks, R"(\2)");
}

} // namespace

AutomationsModel::AutomationsModel(Connection& connection, QObject* parent)
    : ListedModel(connection, Order::OldestFirst, Paging::ToTheEnd, parent)
{
    connect(&connection, &Connection::updated, this, [this](const Update& update) {
        const auto isAboutOne = [](const Event& event) { return event.typeName().startsWith("automation_"); };
        if (update.toolsChanged || std::ranges::any_of(update.events, isAboutOne))
            refresh();
    });
    AutomationsModel::requestPage({});
}

void AutomationsModel::requestPage(Cursor after)
{
    read(ListAutomations{after}, [this, after](Page<Automation> page) {
        if (!after)
            m_reading.clear();
        std::ranges::move(page.items, std::back_inserter(m_reading));
        if (!page.next)
            updateRows(std::exchange(m_reading, {}));
    });
}

QString AutomationsModel::stateOf(const Automation& automation)
{
    if (automation.paused || automation.held)
        return automation.paused ? tr("Paused") : tr("Held");
    if (!automation.runs.empty())
        return tr("Running");
    return automation.notice.isEmpty() ? tr("Ready") : tr("Failing");
}

QVariant AutomationsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Automation& automation = at(index.row());
    if (role == Qt::DisplayRole)
        return Wording::line(automation.name);
    if (role != Qt::AccessibleDescriptionRole)
        return {};
    const bool isNext = automation.nextRunAt && automation.runs.empty() && automation.notice.isEmpty();
    return isNext ? tr("Next %1").arg(Wording::moment(*automation.nextRunAt)) : stateOf(automation);
}

RunsModel::RunsModel(Connection& connection, QString automation, QObject* parent)
    : RecordsModel(connection,
                   {.channel = automation.isEmpty() ? QString() : automationActor(automation),
                    .reportsOnly = automation.isEmpty()},
                   &Update::sessions, Order::NewestFirst, Paging::OnDemand, parent),
      m_automation(std::move(automation))
{
    connect(&connection, &Connection::updated, this, [this](const Update& update) {
        if (!deletedSessions(update).empty())
            refresh();
    });
    requestPage({});
}

bool RunsModel::lists(const Session& session) const
{
    return session.firing
        && (m_automation.isEmpty() ? session.firing->unread : session.firing->automation == m_automation);
}

QVariant RunsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Session& run = at(index.row());
    const QString gist = gistOfAnswer(run.status == SessionStatus::Completed ? run.answer : run.statusReason);
    QStringList facts{Wording::moment(run.createdAt)};
    if (m_automation.isEmpty()) {
        facts.prepend(Wording::line(run.title));
    } else {
        facts << (isActive(run) && run.firing->step == 0 ? tr("Waits its turn") : Wording::status(run))
              << WorkWording::timeTaken(run);
        if (run.usage.modelCalls > 0)
            facts << (run.offline ? tr("Offline model")
                                  : Wording::tokens(run.usage) + " · " + WorkWording::cost(run.usage));
    }
    facts.removeAll(QString());
    if (role == Qt::DisplayRole)
        return facts.join(" · ");
    return role == Qt::AccessibleDescriptionRole ? QVariant(gist) : QVariant();
}

} // namespace belay
