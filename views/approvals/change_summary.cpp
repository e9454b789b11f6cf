#include "views/approvals/change_summary.h"

#include "models/items/wording.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/review_wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"

#include <QGridLayout>

namespace belay {

ChangeSummary::ChangeSummary(Connection& connection) : m_connection(connection)
{
    setLayout(column({m_warnings, m_remarks, row({Grow{m_summary}, m_source})}, space::s,
                     {space::l, space::m, space::l, space::s}));
    m_source->setAlignment(Qt::AlignRight);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void ChangeSummary::display(const Action& action)
{
    const std::vector<CardNote> concerns = ReviewWording::concerns(action);
    QStringList warnings;
    for (const CardNote& concern : concerns)
        warnings << concern.text;
    const Tone tone = statusOf(concerns.empty() ? Severity::Info : concerns.front().severity).tone;
    m_warnings->display({"attention", {}, tone}, warnings.join('\n'));
    m_remarks->display(statusOf(Severity::Attention), CardWording::remarks(action).join('\n'));
    // That of a call without changes only repeats what follows it.
    m_summary->display(action.changeCount > 0 || traitsOf(action.kind).hasRows ? CardWording::summary(action)
                                                                               : QString());
    m_source->setText(action.source.isEmpty() ? QString() : tr("Source: %1").arg(Wording::line(action.source)));
    if (std::exchange(m_shown, action.id) != action.id)
        readPatterns(action);
}

/// The engine has them ready, so they are there long before the last row.
void ChangeSummary::readPatterns(const Action& action)
{
    constexpr std::size_t mostAtFirst = 4;
    showPatterns({}, 0);
    const bool hasUnusual = std::ranges::count(action.concerns, Concern::Kind::Unusual, &Concern::kind) > 0;
    if (action.changeCount <= rowsAtAGlance && !hasUnusual)
        return;
    m_connection.query(TallyChanges{action.id}, this, [this, id = action.id](Result<ChangeTally> tally) {
        if (!tally || id != m_shown)
            return;
        std::stable_partition(tally->patterns.begin(), tally->patterns.end(),
                              [](const Pattern& pattern) { return pattern.unusual > 0; });
        showPatterns(*tally, mostAtFirst);
    });
}

void ChangeSummary::showPatterns(const ChangeTally& tally, std::size_t most)
{
    if (QWidget* earlier = std::exchange(m_patterns, nullptr)) {
        earlier->hide();
        earlier->deleteLater();
    }
    if (tally.patterns.empty())
        return;
    auto* grid = new QGridLayout;
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(space::m);
    grid->setVerticalSpacing(space::xs);
    grid->setColumnStretch(1, 1);
    m_patterns = boxed(grid);
    layout()->addWidget(m_patterns);
    const auto addButton = [this](const QString& name, const QString& text, auto run) {
        QAction* command = addCommand(m_patterns, name, text);
        connect(command, &QAction::triggered, this, run);
        return new Button(command, Button::Link);
    };

    int line = 0;
    for (std::size_t number = 0; number < std::min(most, tally.patterns.size()); ++number) {
        const Pattern& pattern = tally.patterns[number];
        const QString name = tally.items.size() > 1 ? pattern.table + '.' + pattern.column : pattern.column;
        auto* caption = new Label(Wording::line(name), Type::Body, Tone::Muted);
        caption->setMaximumWidth(200);
        grid->addWidget(caption, line, 0, Qt::AlignTop);
        QStringList usual, unusual;
        for (const CardNote& note : ReviewWording::pattern(pattern))
            (note.severity == Severity::Info ? usual : unusual) << note.text;
        auto* rule = new Paragraph("cardPattern", Type::Body, Tone::Text, 3);
        grid->addWidget(rule, line++, 1);
        rule->display(usual.join("   ·   "));
        if (unusual.isEmpty())
            continue;
        auto* exception = new Paragraph("cardUnusual", Type::Strong, Tone::Attention, 3);
        Button* show = addButton("showUnusual", tr("Show"), [this, table = pattern.table, in = pattern.column] {
            emit unusualRequested(table, in);
        });
        show->defaultAction()->setToolTip(tr("Show the rows that are unusual in %1").arg(caption->text()));
        QBoxLayout* beside = row({Grow{exception}, show});
        beside->setAlignment(show, Qt::AlignTop);
        beside->addStretch(0);
        grid->addLayout(beside, line++, 1);
        exception->display(unusual.join('\n'));
        exception->setMaximumWidth(exception->fontMetrics().size(0, unusual.join('\n')).width() + space::l);
    }
    if (const qint64 rest = std::ssize(tally.patterns) - static_cast<qint64>(most); rest > 0) {
        grid->addWidget(addButton("showAllPatterns", Wording::count(rest, tr("%1 more column"), tr("%1 more columns")),
                                  [this, tally] { showPatterns(tally, tally.patterns.size()); }),
                        line, 1, Qt::AlignLeft);
    }
}

} // namespace belay
