#include "views/approvals/card_heading.h"

#include "models/base/text.h"

#include "models/presentation/card_wording.h"
#include "models/presentation/discussion_wording.h"
#include "models/presentation/sql_layout.h"
#include "views/common/layout.h"

#include <QPainter>

namespace belay {
namespace {

/// The rest is in the card's details.
QString cardText(const QString& text)
{
    constexpr qsizetype longest = 8'000;
    return revealInvisible(shortened(text, longest), LineBreaks::Keep);
}

QString parameterText(const Json& params)
{
    QStringList parts;
    for (const auto& [name, value] : params.items()) {
        const QString text = value.is_string() ? stringIn(value) : toText(value);
        // Indented, so that a value's second line cannot pass for another parameter.
        parts << exactText(name) + '=' + QString(text).replace('\n', "\n    ");
    }
    constexpr qsizetype longestWord = 32;
    const bool allShort = std::ranges::all_of(parts, [](const QString& part) { return part.size() <= longestWord; });
    return cardText(parts.join(allShort ? "  " : "\n"));
}

QString originText(const Action& action)
{
    QString asked = DiscussionWording::request(action);
    if (asked.isEmpty() && !action.requestedBy.isEmpty() && action.requestedBy != action.proposedBy)
        asked = CardHeading::tr("%1 asked for it").arg(revealInvisible(action.requestedBy));
    const QString written = CardHeading::tr("Written by %1.").arg(revealInvisible(action.proposedBy));
    return asked.isEmpty() ? written : asked + ". " + written;
}

/// Words that the engine has not checked, behind a bar.
class Quote : public QWidget
{
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter(this).fillRect(0, space::xs, 2, height(), colorOf(Tone::Outline));
    }
};

} // namespace

CardHeading::CardHeading() : m_quote(new Quote)
{
    m_quote->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    m_quote->setLayout(column({m_reasonCaption, m_reason}, 2, {space::m, space::xs, 0, 0}));
    QBoxLayout* top = row({Grow{boxed(column({m_title, m_description}, 2))}, m_status}, space::m);
    top->setAlignment(m_status, Qt::AlignTop);
    setLayout(column({top, m_origin, m_edits, m_parameters, m_quote}, 6, {space::l, space::m, space::l, space::m}));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void CardHeading::display(const Action& action)
{
    const bool isSql = !sqlOf(action).isEmpty();
    const QString caption = DiscussionWording::titleCaption(action);
    m_title->display(cardTitle(action));
    m_status->setStatus(statusOf(action));
    m_description->display(!caption.isEmpty() || isSql ? caption : cardText(action.description));
    m_origin->display(originText(action));
    QStringList edits = DiscussionWording::edits(action);
    if (edits.isEmpty() && !action.editedBy.isEmpty())
        edits << tr("Edited by %1.").arg(revealInvisible(action.editedBy.join(", ")));
    m_edits->display(edits.join('\n'));
    // SQL has its tab, a call's arguments are its card's body, and an undo's only name the card that it links to.
    const bool showsParameters = traitsOf(action.kind).hasRows && !isSql && action.undoes.isEmpty();
    m_parameters->display(showsParameters ? parameterText(action.params) : QString());
    m_reasonCaption->setText(CardWording::reasonCaption(action));
    m_reason->display(cardText(action.reason));
    m_quote->setVisible(!action.reason.isEmpty());
}

} // namespace belay
