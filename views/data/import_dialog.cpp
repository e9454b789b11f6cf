#include "views/data/import_dialog.h"

#include "models/base/text.h"
#include "models/client/importing.h"
#include "models/items/wording.h"
#include "views/common/layout.h"
#include "views/common/lists.h"
#include "views/common/requests.h"

#include <QGridLayout>
#include <QScrollBar>

namespace belay {
namespace {

QWidget* captioned(Choice* choice)
{
    return boxed(column({new Label(choice->accessibleName(), Type::SmallStrong, Tone::Muted), choice}, space::xs));
}

} // namespace

ImportDialog::ImportDialog(Connection& connection, PlanImport request, SourceOutline source, QWidget* parent)
    : Dialog("importDialog", tr("Import %1").arg(Wording::line(request.file)), parent),
      m_connection(connection),
      m_request(std::move(request)),
      m_source(std::move(source)),
      m_confirm(addConfirmation(tr("Preview the changes")))
{
    std::vector<Choice::Option> tables;
    for (const ObjectType& type : m_source.ontology.types) {
        if (!type.isView)
            tables.push_back({type.name, Wording::line(type.name)});
    }
    m_table->offer(tables, m_request.table);
    m_request.table = m_table->key();
    const Choice::Option byItself{{}, tr("As the file shows")};
    m_dates->offer({byItself, {"dmy", tr("Day first: 31/12")}, {"mdy", tr("Month first: 12/31")}}, {});
    m_decimal->offer({byItself, {"point", "1,234.50"}, {"comma", "1.234,50"}}, {});
    m_encoding->offer({byItself,
                       {"UTF-8", "UTF-8"},
                       {"windows-1252", tr("Western")},
                       {"windows-1250", tr("Central European")},
                       {"windows-1251", tr("Cyrillic")}},
                      {});
    m_insert->setObjectName("importInsert");
    m_columns->setWidgetResizable(true);
    m_columns->setFrameShape(QFrame::NoFrame);
    m_problems->setMaximumHeight(5 * tableRowHeight);
    m_problems->hide();
    body()->addLayout(row({Grow{captioned(m_table)}, Grow{captioned(m_key)}, Grow{captioned(m_sheet)}}));
    body()->addWidget(m_insert);
    body()->addWidget(m_columns, 1);
    body()->addLayout(row({Grow{captioned(m_dates)}, Grow{captioned(m_decimal)}, Grow{captioned(m_encoding)}}));
    body()->addWidget(m_summary);
    body()->addWidget(m_problems);
    m_sheet->parentWidget()->hide();
    resize(680, 600);
    connectChoices();
    plan();
}

void ImportDialog::connectChoices()
{
    const auto on = [this](Choice* choice, const std::function<void(const QString&)>& take) {
        connect(choice, &Choice::chosen, this, [this, take](const QString& key) {
            take(key);
            plan();
        });
    };
    const auto startOver = [this] {
        m_request.key.clear();
        m_request.columns = Json::object();
    };
    on(m_table, [this, startOver](const QString& key) {
        startOver();
        m_request.table = key;
    });
    on(m_sheet, [this, startOver](const QString& key) {
        startOver();
        m_request.sheet = key;
    });
    on(m_key, [this](const QString& key) { m_request.key = key.isEmpty() ? QStringList() : QStringList{key}; });
    on(m_dates, [this](const QString& key) { m_request.dates = enumNamed<DateOrder>(key); });
    on(m_decimal, [this](const QString& key) { m_request.decimal = enumNamed<DecimalMark>(key); });
    on(m_encoding, [this](const QString& key) { m_request.encoding = key; });
    connect(m_insert, &QCheckBox::toggled, this, [this](bool isOn) {
        m_request.insert = isOn;
        plan();
    });
    connect(m_confirm, &QAction::triggered, this, [this] {
        if (m_proposal)
            sendFrom(this, m_connection, *m_proposal, [this](const Action& action) { emit proposed(action.id); });
    });
}

std::vector<Choice::Option> ImportDialog::fields(const QString& none) const
{
    std::vector<Choice::Option> options{{{}, none}};
    const auto type = std::ranges::find(m_source.ontology.types, m_request.table, &ObjectType::name);
    for (const Field& field : type == m_source.ontology.types.end() ? std::vector<Field>() : type->columns)
        options.push_back({field.name, Wording::line(field.name)});
    return options;
}

void ImportDialog::plan()
{
    m_proposal.reset();
    m_confirm->setEnabled(false);
    m_summary->setText(tr("Reading…"));
    m_key->offer(fields(tr("The table's key")), m_request.key.value(0));
    m_connection.query(m_request, this, [this, number = ++m_plans](const Result<ImportPlan>& found) {
        if (number == m_plans)
            showPlan(found ? *found : ImportPlan{.problems = {{0, found.error().message}}, .problemCount = 1});
    });
}

void ImportDialog::showPlan(const ImportPlan& found)
{
    std::vector<Choice::Option> sheets{{{}, tr("The one that fits")}};
    for (const QString& name : found.sheets)
        sheets.push_back({name, Wording::line(name)});
    m_sheet->offer(sheets, m_request.sheet);
    m_sheet->parentWidget()->setVisible(found.sheets.size() > 1);
    showColumns(found);

    QStringList lines;
    for (const ImportProblem& problem : found.problems)
        lines << problemText(problem);
    m_problems->display(lines.join('\n'));
    m_problems->setVisible(!lines.isEmpty());
    m_proposal = found.proposal;
    m_confirm->setEnabled(m_proposal.has_value());
    m_summary->setTone(m_proposal ? Tone::Text : Tone::Danger);
    m_summary->setText(m_proposal ? tr("%1 to update, %2 to add, %3 as they are")
                                        .arg(withCommas(found.updates), withCommas(found.inserts),
                                             withCommas(found.rows - found.updates - found.inserts))
                                  : Wording::count(found.problemCount, tr("%1 problem"), tr("%1 problems")));
}

void ImportDialog::showColumns(const ImportPlan& found)
{
    constexpr int mostListed = 300;
    auto* grid = new QGridLayout;
    grid->setContentsMargins(0, space::s, 0, 0);
    int place = 0;
    for (const QString& heading : {tr("In the file"), tr("For example"), tr("Goes to")}) {
        grid->addWidget(new Label(heading, Type::SmallStrong, Tone::Muted), 0, place);
        grid->setColumnStretch(place++, 1);
    }
    for (const ImportColumn& each : found.columns) {
        const int line = grid->rowCount();
        if (each.heading.isEmpty() || line > mostListed)
            continue;
        auto* field = new Choice("importColumn:" + each.heading, Wording::line(each.heading));
        field->setMinimumWidth(8 * space::xl);
        field->offer(fields(tr("Leave it out")), each.field);
        connect(field, &Choice::chosen, this, [this, heading = each.heading.toStdString()](const QString& key) {
            m_request.columns[heading] = key;
            plan();
        });
        grid->addWidget(new Label(Wording::line(each.heading), Type::Body), line, 0);
        grid->addWidget(new Label(Wording::line(each.example), Type::Body, Tone::Muted), line, 1);
        grid->addWidget(field, line, 2);
    }
    grid->setRowStretch(grid->rowCount(), 1);
    const int scrolled = m_columns->verticalScrollBar()->value();
    m_columns->setWidget(boxed(grid));
    m_columns->verticalScrollBar()->setValue(scrolled);
}

} // namespace belay
