#include "views/activity/activity_pane.h"

#include "views/activity/export_dialog.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/common/lists.h"
#include "views/common/status.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QTimer>

namespace belay {
namespace {

class EventDelegate : public PlainDelegate
{
public:
    explicit EventDelegate(EventsModel& model) : PlainDelegate(&model), m_model(model) { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Severity severity = m_model.at(index.row()).severity;
        const Status status = statusOf(severity);
        QRect rect = option.rect.adjusted(index.column() == 0 ? space::l : space::xs, 0, -space::xs, 0);
        Tone tone = index.column() == EventsModel::TimeColumn ? Tone::Muted : Tone::Text;
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, colorOf(Tone::Selection));
        else if (severity == Severity::Danger)
            painter->fillRect(option.rect, washOf(status.tone));
        if (index.column() == EventsModel::LevelColumn) {
            paintStatusIcon(*painter, QRect(rect.topLeft(), QSize(iconExtent, rect.height())), status);
            rect.setLeft(rect.left() + iconExtent + space::xs);
            tone = status.tone;
        } else if (index.column() == EventsModel::TypeColumn && severity != Severity::Info) {
            tone = status.tone;
        }
        paintLine(*painter, rect, index.data().toString(), Type::Small, tone);
        painter->restore();
    }

private:
    const EventsModel& m_model;
};

} // namespace

ActivityPane::ActivityPane(WorkspaceModel& workspace)
    : m_workspace(workspace),
      m_model(new EventsModel(workspace.connection(), this)),
      m_follow(addCommand(this, "followActivity", tr("Follow"))),
      m_export(addCommand(this, "exportAudit", tr("Export…"), Qt::CTRL | Qt::SHIFT | Qt::Key_X))
{
    fillWithSurface(this);
    setFocusProxy(m_text);
    setUpLog();
    setUpFilter();
    m_follow->setCheckable(true);
    m_follow->setChecked(true);
    m_follow->setToolTip(tr("Show new events as they happen"));
    m_export->setToolTip(tr("Export the events that match the filter"));
    setLayout(column(
        {paneHeader({new Label(tr("Activity"), Type::Strong), space::s, Grow{m_text}, m_level, Stretch{},
                     new Button(m_follow, Button::Quiet, "follow"), new Button(m_export, Button::Quiet, "export")}),
         Grow{m_log}},
        0));

    connect(m_follow, &QAction::triggered, this, [this](bool on) {
        if (on)
            m_log->scrollToTop();
        setFollowing(on);
    });
    connect(m_export, &QAction::triggered, this, &ActivityPane::chooseExportFile);
    connect(&workspace, &WorkspaceModel::changed, this, [this] {
        m_export->setEnabled(m_workspace.connection().state() == ConnectionState::Connected
                             && allows(m_workspace.info().you.role, Permission::Read));
    });
}

void ActivityPane::setUpLog()
{
    setUpTable(m_log, "activity", tr("Activity log"));
    m_log->setItemDelegate(new EventDelegate(*m_model));
    m_log->setModel(m_model);
    m_log->setMinimumHeight(2 * tableRowHeight);
    m_log->horizontalHeader()->hide();
    m_log->horizontalHeader()->setStretchLastSection(true);
    m_log->setColumnWidth(EventsModel::LevelColumn, 92);
    m_log->setColumnWidth(EventsModel::ActorColumn, 80);
    m_log->setColumnWidth(EventsModel::TypeColumn, 124);
    explainWhenEmpty(m_log, m_model, [this] {
        const bool filtered = !m_model->filter().text.isEmpty() || m_model->filter().minSeverity != Severity::Info;
        return EmptyState::Content{.text = filtered ? tr("No event matches the filter.")
                                                    : tr("Everything that agents and operators do is recorded here.")};
    });

    connect(m_model, &EventsModel::rowsInserted, this, [this] {
        // The oldest time is the widest, since it may have a date.
        const QString oldest = m_model->index(m_model->rowCount() - 1, EventsModel::TimeColumn).data().toString();
        const int width = QFontMetrics(fontOf(Type::Small)).horizontalAdvance(QString(oldest.size(), '0'));
        m_log->setColumnWidth(EventsModel::TimeColumn, width + space::xl);
    });
    connect(m_log->verticalScrollBar(), &QScrollBar::valueChanged, this,
            [this](int value) { setFollowing(value == 0); });
    connect(m_log, &QTableView::activated, this, [this](const QModelIndex& index) {
        const Event event = m_model->at(index.row());
        if (!event.sessionId.isEmpty())
            emit sessionRequested(event.sessionId);
        if (!event.actionId.isEmpty())
            emit actionRequested(event.actionId);
    });
}

void ActivityPane::setUpFilter()
{
    m_text->setObjectName("activityFilter");
    m_text->setAccessibleName(tr("Filter the activity"));
    m_text->setPlaceholderText(tr("Filter"));
    m_text->setToolTip(tr("Part of an event's name, actor, summary or id"));
    m_text->setTextMargins(space::xs, 0, space::xs, 0);
    m_text->setMaximumWidth(280);
    m_level->setObjectName("activityLevel");
    m_level->setAccessibleName(tr("Lowest level shown"));
    // In the order of Severity.
    m_level->addItems({tr("All levels"), tr("Success and above"), tr("Attention and above"), tr("Danger only")});

    // A search may read the whole audit, so it waits for a pause in the typing.
    auto* pause = new QTimer(this);
    pause->setSingleShot(true);
    pause->setInterval(150);
    connect(m_text, &QLineEdit::textChanged, pause, qOverload<>(&QTimer::start));
    connect(pause, &QTimer::timeout, this, &ActivityPane::applyFilter);
    connect(m_level, &QComboBox::currentIndexChanged, this, &ActivityPane::applyFilter);
}

void ActivityPane::applyFilter()
{
    m_model->setFilter(m_text->text().trimmed(), static_cast<Severity>(m_level->currentIndex()));
}

void ActivityPane::setFollowing(bool following)
{
    m_follow->setChecked(following);
    m_model->setFollowing(following);
}

void ActivityPane::chooseExportFile()
{
    const QStringList kinds{tr("JSON Lines, with changed rows (*.jsonl)"), tr("CSV (*.csv)")};
    auto* chooser = new QFileDialog(this, tr("Export the audit"));
    chooser->setObjectName("exportChooser");
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setNameFilters(kinds);
    chooser->setDefaultSuffix("jsonl");
    chooser->selectFile("audit");
    connect(chooser, &QFileDialog::filterSelected, chooser, [chooser, kinds](const QString& kind) {
        chooser->setDefaultSuffix(kind == kinds.last() ? "csv" : "jsonl");
    });
    connect(chooser, &QFileDialog::fileSelected, this, [this](const QString& path) {
        (new ExportDialog(m_workspace.connection(), m_model->filter(), path, this))->open();
    });
    chooser->open();
}

} // namespace belay
