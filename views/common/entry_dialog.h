#pragma once

#include "models/items/transcript_model.h"
#include "models/records/dashboard.h"
#include "views/common/dialog.h"

namespace belay {

/// The whole of a message, or a tool call's arguments and result. A query's result is a table, which can be exported.
class EntryDialog : public Dialog
{
    Q_OBJECT

public:
    EntryDialog(Connection& connection, const TranscriptEntry& entry, QWidget* parent);
    EntryDialog(Connection& connection, const QString& tool, const QString& arguments, const Message& result,
                QWidget* parent);

private:
    void addArguments(const QString& caption, const QString& text);
    void addMessage(Connection& connection, const QString& caption, const Message& message);
    void showText(TextBox* box, const Message& message, const QString& text);
    void showTable(TextBox* box, const WidgetData& rows);
};

} // namespace belay
