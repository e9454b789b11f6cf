#include "views/approvals/readings_pane.h"

#include "models/base/text.h"
#include "models/client/replies.h"
#include "models/items/wording.h"
#include "views/common/entry_dialog.h"
#include "views/common/filter_field.h"
#include "views/common/layout.h"
#include "views/common/two_line_delegate.h"

namespace belay {

ReadingsPane::ReadingsPane(Connection& connection)
    : m_connection(connection), m_filter(new FilterField("readingsFilter", tr("Find in what it read")))
{
    m_filter->setFixedWidth(200);
    setUpList(m_list, "readings", tr("What the agent read"));
    m_list->setItemDelegate(new TwoLineDelegate(m_list, [this](int row) {
        return Status{row < std::ssize(m_trace.recalled) ? "agent" : "search", {}, Tone::Muted};
    }));
    setLayout(
        column({row({m_filter, Grow{m_note}}, space::s, {space::l, space::s, space::l, space::s}), Grow{m_list}}, 0));
    setFocusProxy(m_list);
    connect(m_filter, &FilterField::settled, this, &ReadingsPane::read);
    connect(m_list, &QListWidget::clicked, this, [this](const QModelIndex& index) { open(index.row()); });
    QAction* enter = m_list->addAction(tr("Open"), Qt::Key_Return, this, [this] { open(m_list->currentRow()); });
    enter->setShortcutContext(Qt::WidgetShortcut);
}

void ReadingsPane::display(const ActionId& id)
{
    if (std::exchange(m_id, id) == id)
        return;
    m_filter->clear();
    m_list->clear();
    ++m_request;
    if (isVisible())
        read();
}

void ReadingsPane::showEvent(QShowEvent* /*event*/)
{
    read();
}

void ReadingsPane::read()
{
    m_note->setText(tr("Loading…"));
    m_connection.query(TraceAction{m_id, m_filter->value()}, this, [this, request = ++m_request](const auto& trace) {
        if (request == m_request)
            take(trace);
    });
}

void ReadingsPane::take(const Result<Trace>& trace)
{
    m_list->clear();
    m_trace = trace ? *trace : Trace{};
    const auto add = [this](const QString& text, const QString& below) {
        (new QListWidgetItem(Wording::line(text), m_list))
            ->setData(Qt::AccessibleDescriptionRole, Wording::line(below));
    };
    for (const Memory& note : m_trace.recalled)
        add(note.text, tr("A note that %1 kept earlier").arg(note.agent));
    for (const Reading& reading : m_trace.reads) {
        // The start of a table says nothing, unlike the place where a text was found in it.
        const bool quotes = !m_filter->value().isEmpty() || !reading.excerpt.startsWith('{');
        QStringList outcome{reading.isError ? tr("failed") : reading.summary, quotes ? reading.excerpt : QString()};
        outcome.removeAll(QString());
        add(Wording::tool(reading.tool) + (reading.arguments.isEmpty() ? "" : ": ") + reading.arguments,
            outcome.join(" · "));
    }
    if (!trace)
        m_note->setText(trace.error().message);
    else if (m_list->count() == 0)
        m_note->setText(m_filter->value().isEmpty() ? tr("It had read nothing.")
                                                    : tr("Nothing that it read holds this."));
    else
        m_note->setText(m_trace.cut ? tr("These are the latest. It had read more.")
                                    : tr("Oldest first. Click one to read it."));
}

void ReadingsPane::open(int row)
{
    if (row < 0)
        return;
    const auto place = static_cast<std::size_t>(row);
    if (place < m_trace.recalled.size()) {
        const Memory& note = m_trace.recalled[place];
        const Message message{.text = revealInvisible(note.text, LineBreaks::Keep)};
        return (new EntryDialog(m_connection, {.author = note.agent, .message = &message}, this))->open();
    }
    const Reading& reading = m_trace.reads.at(place - m_trace.recalled.size());
    readWholeMessage(m_connection, {.seq = reading.seq}, this, [this, reading](const Result<QString>& text) {
        if (!text)
            return m_note->setText(text.error().message);
        const Message result{.role = MessageRole::Tool, .text = *text, .isError = reading.isError};
        (new EntryDialog(m_connection, reading.tool, reading.arguments, result, this))->open();
    });
}

} // namespace belay
