#pragma once

#include "views/common/status.h"
#include "views/common/text.h"

namespace belay {

/// What people and agents say of a card: its title, who asked and in which words, who changed it, and, set apart, the
/// proposer's reason.
class CardHeading : public QWidget
{
    Q_OBJECT

public:
    CardHeading();

    void display(const Action& action);

private:
    Paragraph* m_title = new Paragraph("cardTitle", Type::Title, Tone::Text, 3);
    StatusChip* m_status = new StatusChip("cardStatus");
    Paragraph* m_description = new Paragraph("cardDescription", Type::Small, Tone::Muted, 3);
    Paragraph* m_origin = new Paragraph("cardOrigin", Type::Body, Tone::Text, 4);
    Paragraph* m_edits = new Paragraph("cardEdits", Type::Body, Tone::Accent, 3);
    Paragraph* m_parameters = new Paragraph("cardParameters", Type::Code, Tone::Text, 4);
    QWidget* m_quote;
    Label* m_reasonCaption = new Label({}, Type::Small, Tone::Muted);
    Paragraph* m_reason = new Paragraph("cardReason", Type::Body, Tone::Text, 4);
};

} // namespace belay
