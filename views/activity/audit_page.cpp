#include "views/activity/audit_page.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/cell_wording.h"
#include "views/activity/audit_filter_bar.h"
#include "views/activity/event_log.h"
#include "views/activity/export_dialog.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/common/lists.h"

#include <QActionGroup>
#include <QPainter>
#include <QScrollBar>

namespace belay {
namespace {

class WriteDelegate : public PlainDelegate
{
public:
    explicit WriteDelegate(WritesModel& model) : PlainDelegate(&model), m_model(model) { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const RowWrite& write = m_model.at(index.row());
        const RowOperation op = write.change.op;
        const Tone tone = op == RowOperation::Update ? Tone::Text
            : op == RowOperation::Insert             ? Tone::Success
                                                     : Tone::Danger;
        const QRect box = option.rect.adjusted(space::s, 1, -space::s, -1);
        QRect first(box.x() + space::s, box.y() + 5, box.width() - space::l, 20);
        QRect second = first.translated(0, first.height());
        const int third = first.width() / 3;
        const auto add = [&](const QString& text, Type type, Tone color, int widest) {
            const QRect room(first.topLeft(), QSize(std::min(widest, first.width()), first.height()));
            first.setLeft(first.left() + paintLine(*painter, room, text, type, color) + space::s);
        };
        painter->save();
        paintRowBackground(*painter, option, box);
        add(Wording::line(write.change.table), Type::Strong, Tone::Text, third);
        if (!write.change.label.isEmpty())
            add(Wording::line(write.change.label), Type::Body, Tone::Text, third);
        add(CellWording::key(write.change.key), Type::Body, Tone::Muted, third + third / 4);
        add(WritesModel::change(write), Type::Body, tone, first.width());
        const QString time = Wording::exactMoment(write.time);
        second.setRight(second.right() - paintLine(*painter, second, time, Type::Small, Tone::Muted, Qt::AlignRight)
                        - space::m);
        paintLine(*painter, second, WritesModel::origin(write), Type::Small, Tone::Muted);
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {1, 52};
    }

private:
    const WritesModel& m_model;
};

} // namespace

AuditPage::AuditPage(WorkspaceModel& workspace)
    : m_workspace(workspace),
      m_writes(new WritesModel(workspace.connection(), this)),
      m_events(new EventsModel(workspace.connection(), this)),
      m_filter(new AuditFilterBar),
      m_showWrites(addCommand(this, "showWrites", tr("Changed rows"), Qt::ALT | Qt::Key_1)),
      m_verify(addCommand(this, "verifyAudit", tr("Verify")))
{
    fillWithSurface(this);
    setFocusProxy(m_filter);
    m_events->setFollowing(false);
    QAction* showEvents = addCommand(this, "showEvents", tr("Events"), Qt::ALT | Qt::Key_2);
    QAction* save = addCommand(this, "exportFilteredAudit", tr("Export the events that match the audit's filter"));
    m_verify->setToolTip(tr("Verify that the audit has not been altered"));
    auto* tabs = new QActionGroup(this);
    for (const auto& [tab, list] : {std::pair(m_showWrites, makeWrites()), std::pair(showEvents, makeEvents())}) {
        tabs->addAction(tab)->setCheckable(true);
        tab->setChecked(m_lists->addWidget(list) == 0);
        connect(tab, &QAction::triggered, this, [this, shown = list] { m_lists->setCurrentWidget(shown); });
    }
    auto* dismiss = new QAction(tr("Dismiss"), this);
    dismiss->setObjectName("dismissVerdict");
    m_verdict->addButton(dismiss);
    setLayout(column(
        {paneHeader({new Label(tr("Audit"), Type::Strong), space::s,
                     row({new Button(m_showWrites, Button::Quiet), new Button(showEvents, Button::Quiet)}, space::xs),
                     Stretch{}, new Button(m_verify, Button::Quiet, "shield"),
                     new Button(save, Button::IconOnly, "export")}),
         divider(), m_verdict, m_filter, Grow{m_lists}},
        0));

    connect(dismiss, &QAction::triggered, m_verdict, &Banner::clear);
    connect(m_filter, &AuditFilterBar::changed, this, &AuditPage::search);
    connect(m_verify, &QAction::triggered, this, &AuditPage::verify);
    connect(save, &QAction::triggered, this,
            [this] { exportAudit(m_workspace.connection(), m_events->filter(), this); });
    connect(&workspace, &WorkspaceModel::changed, this, [this, save] {
        for (QAction* command : {m_verify, save})
            command->setEnabled(m_workspace.connection().state() == ConnectionState::Connected);
    });
}

QWidget* AuditPage::makeWrites()
{
    auto* list = new QListView;
    setUpList(list, "writes", tr("Changed rows"));
    list->setItemDelegate(new WriteDelegate(*m_writes));
    list->setModel(m_writes);
    explainWhenEmpty(list, m_writes, [this] {
        if (m_filter->filter() == AuditFilter{}) {
            return EmptyState::Content{"audit", tr("No row has been changed yet"),
                                       tr("Each row that an approved action writes is listed here, with who proposed "
                                          "and who approved it.")};
        }
        return EmptyState::Content{
            "search", tr("No change matches the filter"),
            tr("Names must match whole. Changes that were made outside Belay are not recorded.")};
    });
    onRowChosen(list, [this](int row) {
        const RowWrite write = m_writes->at(row);
        emit rowRequested(write.actionId, {write.change.table, write.change.key});
    });
    return list;
}

QWidget* AuditPage::makeEvents()
{
    auto* log = new EventLog(*m_events, "auditEvents", tr("Events"));
    explainWhenEmpty(log, m_events, [this] {
        const bool filtered = m_filter->filter() != AuditFilter{};
        return EmptyState::Content{filtered ? "search" : "audit",
                                   filtered ? tr("No event matches the filter") : tr("Nothing has happened yet")};
    });
    connect(log, &EventLog::actionRequested, this, &AuditPage::actionRequested);
    connect(log, &EventLog::sessionRequested, this, &AuditPage::sessionRequested);
    connect(log->verticalScrollBar(), &QScrollBar::valueChanged, this,
            [this](int value) { m_events->setFollowing(value == 0); });
    return log;
}

void AuditPage::showWrites(const AuditFilter& filter)
{
    m_showWrites->trigger();
    m_filter->setFilter(filter);
}

void AuditPage::search()
{
    m_writes->search(ListWrites{m_filter->filter()});
    m_events->setFilter({}, Severity::Info, m_filter->filter());
}

void AuditPage::verify()
{
    m_verdict->display(statusOf(Severity::Info), tr("Verifying…"));
    m_workspace.connection().query(VerifyAudit{}, this, [this](const Result<AuditReport>& report) {
        if (!report || !report->ok)
            return m_verdict->displayError(report ? tr("The audit is broken. %1").arg(report->problem)
                                                  : report.error().message);
        const QString head = report->head.isEmpty() ? QString() : tr("Head: %1").arg(report->head);
        m_verdict->display(statusOf(Severity::Success),
                           (tr("The audit is intact. Events: %1. %2").arg(withCommas(report->events), head).trimmed()
                            + '\n' + CardWording::removals(*report))
                               .trimmed());
    });
}

void AuditPage::showEvent(QShowEvent* /*event*/)
{
    m_events->setFollowing(true);
    if (!m_writes->query())
        search();
}

void AuditPage::hideEvent(QHideEvent* /*event*/)
{
    m_events->setFollowing(false);
}

} // namespace belay
