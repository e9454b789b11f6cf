#include "views/common/entry_dialog.h"

#include "models/base/text.h"
#include "models/client/replies.h"
#include "models/items/result_table.h"
#include "models/items/wording.h"
#include "models/presentation/csv.h"
#include "models/records/filtered_rows.h"
#include "views/common/saving.h"
#include "views/common/widget_table.h"

#include <QAction>

namespace belay {
namespace {

/// A tool's JSON with one member, or one item of a list, on each line. Any other text is left as it is.
QString readable(const Message& message, const QString& text)
{
    const Result<Json> json = message.role == MessageRole::Tool ? parseJson(text.toUtf8()) : Json();
    if (!json || !json->is_object() || json->empty())
        return text;
    QStringList members;
    for (const auto& [name, value] : json->items()) {
        QStringList items;
        if (value.is_array() && !value.empty() && value.front().is_structured()) {
            for (const Json& item : value)
                items << "    " + toText(item);
        }
        members << "  " + toText(name) + ": " + (items.isEmpty() ? toText(value) : "[\n" + items.join(",\n") + "\n  ]");
    }
    return "{\n" + members.join(",\n") + "\n}";
}

} // namespace

EntryDialog::EntryDialog(Connection& connection, const TranscriptEntry& entry, QWidget* parent)
    : Dialog("entryDialog",
             entry.call ? Wording::tool(entry.text) : tr("Message from %1").arg(Wording::line(entry.author)), parent)
{
    resize(760, 600);
    if (!entry.call) {
        addMessage(connection, entry.offline ? tr("Written by the offline model") : tr("Text"), *entry.message);
        return;
    }
    const Json& given = entry.call->arguments;
    if (given.size() == 1 && member(given, "sql").is_string())
        addArguments(tr("Query"), stringIn(given["sql"]));
    else
        addArguments(tr("Arguments"), toText(given, 2));
    if (entry.result)
        addMessage(connection, entry.result->isError ? tr("Error") : tr("Result"), *entry.result);
    else
        addText(tr("It has no result yet."));
}

EntryDialog::EntryDialog(Connection& connection, const QString& tool, const QString& arguments, const Message& result,
                         QWidget* parent)
    : Dialog("entryDialog", Wording::tool(tool), parent)
{
    resize(760, 600);
    addArguments(tr("Asked"), arguments);
    addMessage(connection, result.isError ? tr("Error") : tr("Result"), result);
}

void EntryDialog::addArguments(const QString& caption, const QString& text)
{
    auto* box = new TextBox("callArguments", {});
    box->display(revealInvisible(text, LineBreaks::Keep));
    addField(caption, box);
    body()->setStretchFactor(box, 1);
}

void EntryDialog::addMessage(Connection& connection, const QString& caption, const Message& message)
{
    auto* box = new TextBox("wholeText", {});
    addField(caption, box);
    body()->setStretchFactor(box, 3);
    showText(box, message, message.text);
    if (message.text.size() >= message.length)
        return;
    box->setEnabled(false);
    readWholeMessage(connection, message, this, [this, box, message](const Result<QString>& text) {
        box->setEnabled(true);
        if (text)
            showText(box, message, *text);
        else
            refuse(tr("This is only the start. %1").arg(text.error().message));
    });
}

void EntryDialog::showText(TextBox* box, const Message& message, const QString& text)
{
    const bool isWhole = text.size() >= message.length;
    if (const auto rows = message.role == MessageRole::Tool && isWhole ? tableIn(text) : std::nullopt)
        showTable(box, *rows);
    box->display(readable(message, text));
}

void EntryDialog::showTable(TextBox* box, const WidgetData& rows)
{
    auto* table = new WidgetTable(tr("Result"));
    table->setFrameShape(QFrame::StyledPanel);
    table->display(rows);
    body()->addWidget(table, 3);
    box->hide();
    const QString count = Wording::count(std::ssize(rows.rows), tr("%1 row"), tr("%1 rows"));
    const QString extent =
        (rows.cut ? tr("%1, as the agent saw them. The query has more.") : QString("%1.")).arg(count);
    addText(QString(extent + ' ' + noteOnFiltered(rows.filtered)).trimmed());

    auto* save = new QAction(tr("Export…"), this);
    auto* asText = new QAction(tr("Show as text"), this);
    save->setObjectName("exportResult");
    asText->setObjectName("resultAsText");
    asText->setCheckable(true);
    addSideButton(asText);
    addSideButton(save);
    connect(save, &QAction::triggered, this,
            [this, table] { saveAs(this, tr("Result"), "csv", csvOf(table->sorted())); });
    connect(asText, &QAction::toggled, this, [box, table](bool isText) {
        box->setVisible(isText);
        table->setVisible(!isText);
    });
}

} // namespace belay
