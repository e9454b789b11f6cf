#pragma once

/// An import is an ordinary `edit_rows`, whose SQL Belay writes from a spreadsheet.

#include "models/protocol/action_commands.h"
#include "models/protocol/answerer.h"

namespace belay {

/// In Base64 it still fits a request.
constexpr qsizetype maxImportBytes = 3'000'000;

enum class DateOrder { DayFirst, MonthFirst };

constexpr auto enumNames(DateOrder /*tag*/)
{
    return std::array{"dmy", "mdy"};
}

enum class DecimalMark { Point, Comma };

constexpr auto enumNames(DecimalMark /*tag*/)
{
    return std::array{"point", "comma"};
}

struct ImportColumn
{
    QString heading;
    QString field; ///< Empty if the column is left out.
    QString example;

    static void fields(auto& self, auto field)
    {
        field("heading", self.heading);
        field("field", self.field);
        field("example", self.example);
    }
};

struct ImportProblem
{
    qint64 line = 0; ///< Of the file, or the row of the sheet. 0 if it is about the whole.
    QString message;
    QString settledBy; ///< The member of `PlanImport` with which a person can say what is meant, if there is one.

    static void fields(auto& self, auto field)
    {
        field("line", self.line);
        field("message", self.message);
        field("settled_by", self.settledBy);
    }
};

struct ImportPlan
{
    QStringList sheets; ///< Of a workbook.
    std::vector<ImportColumn> columns;
    QStringList key;
    qint64 rows = 0;
    qint64 updates = 0;
    qint64 inserts = 0;
    std::vector<ImportProblem> problems; ///< The first of them, by line.
    qint64 problemCount = 0;
    std::optional<ProposeAction> proposal; ///< Only without problems.

    static void fields(auto& self, auto field)
    {
        field("sheets", self.sheets);
        field("columns", self.columns);
        field("key", self.key);
        field("rows", self.rows);
        field("updates", self.updates);
        field("inserts", self.inserts);
        field("problems", self.problems);
        field("problem_count", self.problemCount);
        field("proposal", self.proposal);
    }
};

/// Reads a spreadsheet and compares it with a table. It proposes nothing.
struct PlanImport
{
    static constexpr auto name = "plan_import";
    static constexpr auto permission = Permission::Converse;
    static constexpr auto answerer = Answerer::Workers;
    using Reply = ImportPlan;

    QString source;
    QString table;
    QString file;    ///< Its name, for the card.
    QString content; ///< Base64.
    QStringList key; ///< The table's primary key, unless given.
    bool insert = false;
    Json columns = Json::object(); ///< A field, or "" for none, for each heading that is not to be matched by its name.
    std::optional<DateOrder> dates;
    std::optional<DecimalMark> decimal;
    QString sheet;
    QString encoding;

    static void fields(auto& self, auto field)
    {
        field("source", self.source);
        field("table", self.table);
        field("file", self.file);
        field("content", self.content);
        field("key", self.key);
        field("insert", self.insert);
        field("columns", self.columns);
        field("dates", self.dates);
        field("decimal", self.decimal);
        field("sheet", self.sheet);
        field("encoding", self.encoding);
    }
};

} // namespace belay
