#include "views/dashboards/spec_dialog.h"

#include "models/items/fault_place.h"
#include "models/items/wording.h"
#include "views/common/layout.h"

#include <QAction>
#include <QSyntaxHighlighter>

namespace belay {
namespace {

Dashboard starterDashboard()
{
    return {.title = SpecDialog::tr("New dashboard"),
            .widgets = {{.type = WidgetType::Chart,
                         .title = SpecDialog::tr("An example to replace"),
                         .query = {{"sql", "SELECT 'a' AS label, 3 AS amount UNION ALL SELECT 'b', 5"}},
                         .kind = ChartKind::Bar,
                         .x = "label",
                         .y = {"amount"}}}};
}

class KeyHighlighter : public QSyntaxHighlighter
{
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

private:
    void highlightBlock(const QString& text) override
    {
        static const QRegularExpression string(R"(("(?:[^"\\]++|\\.)*+")(\s*:)?)");
        for (const QRegularExpressionMatch& match : string.globalMatch(text)) {
            if (match.hasCaptured(2))
                setFormat(static_cast<int>(match.capturedStart(1)), static_cast<int>(match.capturedLength(1)),
                          colorOf(Tone::Accent));
        }
    }
};

} // namespace

SpecDialog::SpecDialog(Connection& connection, const Dashboard& dashboard, QWidget* parent)
    : JsonDialog("spec",
                 dashboard.id.isEmpty() ? tr("New dashboard") : tr("Edit %1").arg(Wording::line(dashboard.title)),
                 parent),
      m_connection(connection),
      m_id(dashboard.id),
      m_revision(dashboard.revision)
{
    resize(760, 640);
    m_text->setPlainText(specText(m_id.isEmpty() ? starterDashboard() : dashboard));
    new KeyHighlighter(m_text->document());
    addField(tr("Its spec. A widget is a stat, a table, or a bar, line or pie chart."), m_text);
    body()->setStretchFactor(m_text, 1);
    offerRevisions();
    body()->addWidget(m_warning);

    connect(addConfirmation(tr("Save")), &QAction::triggered, this, &SpecDialog::save);
    connect(m_text, &QPlainTextEdit::textChanged, this, [this] { m_text->setExtraSelections({}); });
}

void SpecDialog::offerRevisions()
{
    constexpr int mostOffered = 100;
    const int latest = m_revision.value_or(0);
    if (latest < 2)
        return;
    std::vector<Choice::Option> options;
    for (int revision = latest; revision > std::max(0, latest - mostOffered); --revision)
        options.push_back({QString::number(revision), tr("Start from revision %1").arg(revision)});
    auto* choice = new Choice("specRevision", tr("Revision to start from"));
    choice->offer(options, {});
    body()->addLayout(row({choice, Stretch{}}));
    connect(choice, &Choice::chosen, this, [this](const QString& key) {
        m_connection.query(GetDashboard{m_id, key.toInt()}, this, [this](const Result<Dashboard>& earlier) {
            if (!earlier)
                return refuse(earlier.error().message);
            // As an edit, so that it can be undone.
            m_text->selectAll();
            m_text->insertPlainText(specText(*earlier));
            m_text->moveCursor(QTextCursor::Start);
        });
    });
}

void SpecDialog::save()
{
    const Result<Json> spec = parseJson(typedIn(*m_text).toUtf8());
    if (!spec)
        return pointAt(spec.error().message);
    setBusy();
    m_connection.send(SaveDashboard{m_id, *spec, m_revision}, this, [this](const Result<Dashboard>& reply) {
        if (reply) {
            accept();
            emit saved(*reply);
        } else if (reply.error().code == ErrorCode::Conflict) {
            m_revision.reset();
            refuse(tr("%1 Save again to put yours on top of it.").arg(reply.error().message));
        } else if (reply.error().code == ErrorCode::NotFound) {
            m_id = {};
            refuse(tr("This dashboard has been deleted. Save again to keep yours as a new one."));
        } else {
            pointAt(reply.error().message);
        }
    });
}

void SpecDialog::pointAt(const QString& fault)
{
    refuse(fault);
    const std::optional<qsizetype> place = placeOfFault(typedIn(*m_text), fault);
    if (!place)
        return;
    QTextEdit::ExtraSelection line{QTextCursor(m_text->document()), {}};
    line.cursor.setPosition(static_cast<int>(*place));
    line.format.setBackground(washOf(Tone::Danger));
    line.format.setProperty(QTextFormat::FullWidthSelection, true);
    QTextEdit::ExtraSelection rest{line.cursor, {}};
    rest.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    rest.format.setForeground(colorOf(Tone::Danger));
    m_text->setExtraSelections({line, rest});
    m_text->setTextCursor(line.cursor);
    m_text->centerCursor();
    m_text->setFocus();
}

} // namespace belay
