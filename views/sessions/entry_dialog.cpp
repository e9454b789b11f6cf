#include "views/sessions/entry_dialog.h"

#include "models/base/text.h"
#include "models/client/replies.h"
#include "models/items/wording.h"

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
             entry.call ? Wording::line(entry.text) : tr("Message from %1").arg(Wording::line(entry.author)), parent)
{
    resize(760, 600);
    if (!entry.call) {
        addMessage(connection, entry.offline ? tr("Written by the offline model") : tr("Text"), *entry.message);
        return;
    }
    auto* arguments = new TextBox("callArguments", {});
    arguments->display(revealInvisible(toText(entry.call->arguments, 2), LineBreaks::Keep));
    addField(tr("Arguments"), arguments);
    body()->setStretchFactor(arguments, 1);
    if (entry.result)
        addMessage(connection, entry.result->isError ? tr("Error") : tr("Result"), *entry.result);
    else
        addText(tr("It has no result yet."));
}

void EntryDialog::addMessage(Connection& connection, const QString& caption, const Message& message)
{
    auto* box = new TextBox("wholeText", {});
    box->display(readable(message, message.text));
    addField(caption, box);
    body()->setStretchFactor(box, 2);
    if (message.text.size() >= message.length)
        return;
    box->setEnabled(false);
    readWholeMessage(connection, message, this, [this, box, message](const Result<QString>& text) {
        box->setEnabled(true);
        if (text)
            box->display(readable(message, *text));
        else
            refuse(tr("This is only the start. %1").arg(text.error().message));
    });
}

} // namespace belay
