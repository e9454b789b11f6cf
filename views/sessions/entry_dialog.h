#pragma once

#include "models/items/transcript_model.h"
#include "views/common/dialog.h"

namespace belay {

/// The whole of a message, or a tool call's arguments and result.
class EntryDialog : public Dialog
{
    Q_OBJECT

public:
    EntryDialog(Connection& connection, const TranscriptEntry& entry, QWidget* parent);

private:
    void addMessage(Connection& connection, const QString& caption, const Message& message);
};

} // namespace belay
