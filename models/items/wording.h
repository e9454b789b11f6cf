#pragma once

#include "models/protocol/update.h"

#include <QCoreApplication>

namespace belay {

/// A running session has a card or a question open, or cannot go on by itself.
bool needsOperator(const Session& session);

/// How records are named to an operator. Every result is plain text. For cards, see `CardWording`.
class Wording
{
    Q_DECLARE_TR_FUNCTIONS(Wording)

public:
    static QString title(const Session& session);
    static QString status(const Session& session);
    static QString severity(Severity severity);
    static QString tokens(const Usage& usage);

    /// One of Belay's own tools by what it does. Any other keeps the name that rules know it by.
    static QString tool(const QString& name);
    /// What a call is about, on one line.
    static QString arguments(const ToolCall& call);
    /// The start of any text as one line with nothing hidden in it.
    static QString line(const QString& text);
    /// An object's members on one line, as in "from: DEP-1, units: 500".
    static QString members(const Json& object);

    /// The number, put into whichever of the two translated forms suits it.
    static QString count(qint64 value, const QString& one, const QString& many);
    /// Local time, with the date unless it is today.
    static QString moment(Timestamp time);
    static QString exactMoment(Timestamp time);
    static QString duration(Milliseconds length);
};

} // namespace belay
