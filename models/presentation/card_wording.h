#pragma once

#include "models/records/action_title.h"
#include "models/records/event.h"

#include <QCoreApplication>

namespace belay {

struct AuditReport;

/// How a status reads and looks.
struct CardStatus
{
    enum class Mood { Muted, Busy, Good, Attention, Doubt, Bad };

    QString key; ///< As commands and filters spell it.
    QString label;
    const char* shape = "";
    Mood mood = Mood::Muted;
};

/// A line of a card, and how much it should stand out.
struct CardNote
{
    QString text;
    Severity severity = Severity::Info;
};

/// The words of a card, for the terminal, the window and the web page, which only lay them out. Every result is plain
/// text. Only the desktop loads a translation.
class CardWording
{
    Q_DECLARE_TR_FUNCTIONS(CardWording)

public:
    static CardStatus status(const Action& action);

    /// "ops", or "ops, edited by sam": an edited card is no longer its proposer's alone.
    static QString authors(const QString& proposedBy, const QStringList& editedBy);
    /// "requested by dana · proposed by ops · edited by sam", without the parts that would say nothing.
    static QString people(const QString& requestedBy, const QString& proposedBy, const QStringList& editedBy);
    static QString reasonCaption(const Action& action);

    /// Its changes in one line, and whether they were written.
    static QString summary(const Action& action);
    /// What else to know before deciding.
    static QStringList remarks(const Action& action);
    /// What an approval promises. It is a `Success` if that is exactly what the card shows.
    static CardNote guarantee(const Action& action);
    /// Whether it can be undone, or why not. Empty where the question does not arise.
    static CardNote undoOutlook(const Action& action);
    static QString overlap(qint64 rows, const QStringList& others);

    /// What became of it, for the card itself. `decidedAt` is in the client's own form of a time.
    static QString outcome(const Action& action, const QString& decidedAt);
    /// The same for a reader who does not have the card in view, so it names the action and includes its note.
    static QString news(const Action& action);
    /// What an audit says is gone of its cards and sessions. Empty if nothing is.
    static QString removals(const AuditReport& report);
};

/// Whether a card puts forward one of the choices that the engine has given it. Not every one is worth a button.
bool putsForward(const Action& action, CardChoice choice);

} // namespace belay
