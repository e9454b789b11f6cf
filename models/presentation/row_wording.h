#pragma once

#include "models/presentation/text_diff.h"
#include "models/protocol/action_queries.h"

#include <QCoreApplication>

namespace belay {

struct ShownValue
{
    enum class Kind {
        Absent, ///< The row is not there on this side.
        Null,
        Number,
        Text,
        Promise, ///< Belay's words in place of a value: "set when run", "rises by 1", "the new row of orders".
    };

    Kind kind = Kind::Absent;
    QString text;
    QString label; ///< What the value stands for: the name of the row that it refers to, or a number's time.

    /// Such as "184 (VIVIAN RUIZ)".
    [[nodiscard]] QString joined() const;
};

struct ShownCell
{
    ShownValue before;
    ShownValue after;
    bool isAbridged = false; ///< A part of a value is left out, which `RowWording::whole` has.

    /// Such as "0.99 → 1.29", or the one side that there is.
    [[nodiscard]] QString joined() const;
};

/// The words for changed rows, for every client. Each result is plain text, with invisible characters spelled out.
class RowWording
{
    Q_DECLARE_TR_FUNCTIONS(RowWording)

public:
    /// "184", "order=3, line=1" or "new row".
    static QString key(const RowChange& change, ChangeSet set);
    /// The key, and then the label: "184 VIVIAN RUIZ".
    static QString name(const RowChange& change, ChangeSet set);
    /// One line for each side, and the two never look the same if they differ. Of JSON and of long text, it has only
    /// what differs.
    static ShownCell cell(const RowChange& change, const QString& column, ChangeSet set);
    /// A value by itself.
    static ShownValue value(const Json& cell, ValueType type);
    /// All of a value, on as many lines as it takes.
    static QString whole(const RowChange& change, const QString& column, Side side);
    static std::vector<DiffLine> difference(const RowChange& change, const QString& column);
    /// A row and what becomes of it, in one line.
    static QString line(const RowChange& change, ChangeSet set);

private:
    static ShownCell compared(const Json& before, const Json& after, ValueType type);
    static std::optional<ShownCell> comparedAsJson(const Json& before, const Json& after);
    static std::optional<ShownValue> promised(const RowChange& change, const QString& column);
};

} // namespace belay
