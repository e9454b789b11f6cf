#pragma once

#include "app/config/action_definition.h"
#include "app/config/source_config.h"
#include "app/sources/approved_rows.h"
#include "models/base/limits.h"
#include "models/records/ontology.h"
#include "models/records/proposal.h"

#include <QDeadlineTimer>

#include <functional>
#include <map>
#include <memory>
#include <stop_token>

namespace belay {

/// Whether the URL is that of a service, which has actions of its own and takes no SQL:
/// see docs/reference/http-source.md.
bool isService(const QString& url);

/// One statement that reads. `values` maps its `:name` parameters to cells (see cell.h).
struct Read
{
    QString sql;
    Json values = Json::object();
    int maxRows = maxRowsForModel; ///< 0 asks only for the columns, so the statement need not run.
    bool composed = false;         ///< Belay wrote it, from nothing but names in the ontology.
    Json objects;                  ///< The same question as a service takes it, if it is a query of objects.
    std::stop_token stop;          ///< Ends it early, with the error `Conflict`.
    bool explain = false;          ///< Gives the lines of its plan instead of running it.
    /// Only for a BatchReader. It is handed each row, of which none is then kept, and false cuts the result. If the
    /// read has to start again, it sees rows twice.
    std::function<bool(const Json& row)> take;
};

/// A place where a statement compares a field with a string that is written out in it.
struct ComparedText
{
    QString type;
    QString field;
    QString op; ///< A sign, or "like". IN counts as "=".
    QString text;
};

struct Rows
{
    QStringList columns;
    std::vector<Json> rows; ///< Each a list of cells.
    bool cut = false;       ///< There were more than `maxRows`, or more than `maxResultBytes`.
    QStringList filtered;   ///< The tables that it read, of which row-level security shows only a part.
    std::vector<ComparedText> compared;
    std::optional<qint64> estimate; ///< Of a plan: how many rows the database expects.
};

/// The SQL behind a type, without any that names a hidden column.
struct Definition
{
    QStringList checks;
    QString sql; ///< A view's query.
};

/// Asks one source many small questions, over one connection and within one time limit. It is for one thread, and
/// must not outlive its source.
class BatchReader
{
public:
    explicit BatchReader(const QDeadlineTimer& end) : m_end(end) { }
    virtual ~BatchReader() = default;
    Q_DISABLE_COPY_MOVE(BatchReader)

    [[nodiscard]] Milliseconds timeLeft() const { return Milliseconds(m_end.remainingTime()); }

    virtual Result<Rows> read(const Read& read) = 0;
    virtual Result<Definition> definitionOf(const QString& /*type*/) { return Definition(); }

private:
    QDeadlineTimer m_end;
};

/// An action made ready to run.
struct Plan
{
    std::vector<Check> checks;
    QStringList effects;          ///< Each one or more statements that change rows.
    Json values = Json::object(); ///< The cells for the `:name` parameters of both.
    /// SQL from `belay.json` may use hidden columns. SQL from anywhere else may not.
    bool declared = true;
    /// If there are any, the plan is to put back these rows, as an earlier execution wrote them, and it has no checks
    /// or effects. It fails with `Conflict`, naming the row, if later work would be lost.
    RowChanges undoes;
    QString offered;      ///< Instead of SQL, the name of a service's own action, whose parameters are `values`.
    QStringList ignore;   ///< As SourceConfig::ignore, for this plan alone.
    std::stop_token stop; ///< Ends a preview early, with the error `Conflict`. An execution goes on.

    // Of a declared action:
    std::vector<Let> lets;
    std::vector<Parameter> params; ///< They say which of the `values` are lists and dates.
    Json given;                    ///< The parameters as its messages show them.
    QString title;
    /// If there are any, the plan is to write just these rows as they are shown. Its effects are not run: they only
    /// tell which columns are its own to set. See relational/given_rows.h.
    RowChanges rows;
};

/// A line of a source's receipts.
struct Receipt
{
    ActionId id;
    Timestamp executedAt;
};

/// A user's database. Every call blocks, for no longer than the query time limit allows, so it belongs on a
/// worker thread; any number of threads may call at once. No transaction outlasts a call. What a call returns may
/// reach a model, so reads and error messages never hold a hidden column, and row changes list theirs.
class Source
{
public:
    virtual ~Source() = default;

    virtual Result<Ontology> describe() = 0;

    /// For an operator, never a model: each "table.column" that is hidden, whether by belay.json or by Belay itself.
    virtual Result<QStringList> hiddenColumns() = 0;

    /// The list of a service's own actions, as it gave them.
    virtual Result<Json> offeredActions() { return Json(); }

    /// The database's own guard refuses anything but one statement that only reads what a model may see.
    virtual Result<Rows> read(const Read& read) = 0;

    /// It ends after that share of the query time limit.
    virtual std::unique_ptr<BatchReader> batch(int percent, const std::stop_token& stop) = 0;

    /// Compiles the plan's statements without running them. The error names the one at fault.
    virtual Result<> validate(const Plan& plan) = 0;

    /// Runs the plan, captures every changed row and rolls back. Fails if a check fails, if nothing would change,
    /// or if the change cannot be captured in full.
    virtual Result<Preview> preview(const Plan& plan) = 0;

    /// Commits the plan only if it still does what was `approved`. With receipts on it is safe to repeat.
    virtual Execution execute(const ActionId& id, const Plan& plan, const ApprovedRows& approved) = 0;

    /// What this action wrote, if its receipt shows that it ran. Writes nothing.
    virtual Result<std::optional<RowChanges>> receipt(const ActionId& id) = 0;

    /// Takes the rows out of its receipt, if it has one. Its id and time stay, so that it still cannot run again.
    virtual Result<> emptyReceipt(const ActionId& /*id*/) { return Done{}; }

    /// The actions of any workspace that ran at or after this time, by the database's clock, oldest first.
    virtual Result<std::vector<Receipt>> receiptsSince(Timestamp /*time*/) { return std::vector<Receipt>(); }

    /// For an operator, never a model: the rights that Belay has and does not need, and those that it lacks.
    virtual Result<QStringList> advice(bool /*hasActions*/) { return QStringList(); }
};

/// Only checks the URL's form: a database that is missing now is reported by each call, and may appear later.
Result<std::shared_ptr<Source>> openSource(const SourceConfig& config, const Limits& limits);

} // namespace belay
