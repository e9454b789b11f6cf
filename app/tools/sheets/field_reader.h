#pragma once

#include "app/tools/sheets/sheet.h"
#include "models/base/result.h"
#include "models/protocol/import_requests.h"
#include "models/records/ontology.h"

namespace belay::sheets {

/// How a file writes what can be written in two ways.
struct Habits
{
    std::optional<DecimalMark> decimal;
    std::optional<DateOrder> dates;
};

/// Turns the cells of one column into values of one field. A value is text in one plain form, and null if it is empty.
class FieldReader
{
public:
    /// `samples` are some of the field's cells. They show what a type such as TEXT leaves open.
    FieldReader(Field field, const std::vector<Json>& samples);

    [[nodiscard]] const Field& field() const { return m_field; }

    /// Fills in what `habits` lacks and only one reading of the cell allows.
    void learn(const Cell& cell, Habits& habits) const;

    struct Reading
    {
        QString value;
        QString fault;     ///< As in: "soon" under Price …
        QString settledBy; ///< See ImportProblem.
    };
    [[nodiscard]] Reading read(const Cell& cell, const Habits& habits) const;

    /// Whether the database's cell is this value already.
    [[nodiscard]] bool holds(const Json& stored, const QString& value) const;
    /// The value as SQL. A time takes the form that the field's other times have.
    [[nodiscard]] QString literal(const QString& value) const;

private:
    enum class Kind { Text, Whole, Number, Flag, Day, Time };

    static Kind kindOf(const Field& field, const std::vector<Json>& samples);
    [[nodiscard]] std::optional<QString> numberIn(const Cell& cell, DecimalMark mark) const;
    [[nodiscard]] Reading readText(const QString& text) const;

    Field m_field;
    Kind m_kind;
    QString m_timeForm; ///< One of the field's times, at midnight.
    qsizetype m_longest = 0;
};

} // namespace belay::sheets
