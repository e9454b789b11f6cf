#include "app/sources/relational/sql_reads.h"

#include "app/sources/relational/sql_hints.h"
#include "app/sources/relational/trial.h"

#include <algorithm>

namespace belay::relational {
namespace {

/// An index may be named after a hidden column, and a policy's condition may say what one holds.
void hideInPlan(Rows& plan, const QStringList& hidden)
{
    for (Json& row : plan.rows) {
        const QString line = stringIn(row.front());
        const QString masked = withoutNames(line, hidden);
        const bool isCondition = masked != line && masked.contains(": ");
        row.front() = isCondition ? QString(masked.section(": ", 0, 0) + ": (hidden)") : masked;
    }
}

bool namesUnseenColumn(Tokens tokens, const Relation& relation)
{
    return std::ranges::any_of(relation.columns, [tokens](const Column& column) {
        return (column.hidden || !column.readable) && mentions(tokens, column.name);
    });
}

/// On one line and without its comments. Empty if it names a hidden column, of `owner` or of what it reads.
QString shownSql(const QString& sql, const Relation& owner, const Layout& layout)
{
    const std::vector<Token> tokens = tokenize(sql, layout.lexicon);
    std::set<const Relation*> named{&owner};
    QString line;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        for (const Relation* relation : owner.isView ? layout.relationsAt(tokens, at) : std::vector<const Relation*>())
            named.insert(relation);
        if (at > 0 && tokens[at - 1].end < tokens[at].start)
            line += ' ';
        if (!tokens[at].is(";"))
            line += sql.mid(tokens[at].start, tokens[at].end - tokens[at].start);
    }
    const bool tells =
        std::ranges::any_of(named, [&](const Relation* each) { return namesUnseenColumn(tokens, *each); });
    return tells ? QString() : line;
}

Definition shownDefinition(Session& session, const QString& type)
{
    const Layout& layout = session.layout();
    const Relation* relation = layout.relation(type);
    if (!relation || (relation->isView && relation->hidesAny()))
        return {};
    Definition definition = session.definitionOf(*relation);
    definition.sql = shownSql(definition.sql, *relation, layout);
    for (QString& check : definition.checks)
        check = shownSql(check, *relation, layout);
    definition.checks.removeAll(QString());
    return definition;
}

class SqlBatch final : public BatchReader
{
public:
    SqlBatch(Connector connector, const Deadline& deadline)
        : BatchReader(deadline.timer), m_connect(std::move(connector)), m_deadline(deadline)
    { }

    Result<Rows> read(const Read& read) override
    {
        Result<Rows> rows = asking<Rows>([&] { return readWithHints(*m_session, read); });
        // A statement that was left unfinished may have ended its connection's use.
        if (rows && rows->cut)
            m_session.reset();
        return rows;
    }

    Result<Definition> definitionOf(const QString& type) override
    {
        return asking<Definition>([&] { return shownDefinition(*m_session, type); });
    }

private:
    template<class T>
    Result<T> asking(const std::function<T()>& ask)
    {
        if (m_deadline.hasPassed())
            return m_deadline.error();
        try {
            if (!m_session)
                m_session = m_connect(Purpose::Reading, m_deadline);
            T answer;
            transact(*m_session, m_deadline, {}, [&] { answer = ask(); });
            return answer;
        } catch (const Failure& failure) {
            m_session.reset();
            return failure.error;
        }
    }

    const Connector m_connect;
    const Deadline m_deadline;
    std::unique_ptr<Session> m_session;
};

} // namespace

Rows readWithHints(Session& session, const Read& read)
{
    Rows rows = withNamesSuggested<Rows>(session, read.sql, [&] { return session.read(read); });
    if (read.explain)
        hideInPlan(rows, session.layout().hiddenNames());
    else if (!read.composed)
        rows.compared = comparedTexts(read.sql, session.layout());
    return rows;
}

std::unique_ptr<BatchReader> makeSqlBatch(Connector connector, const Deadline& deadline)
{
    return std::make_unique<SqlBatch>(std::move(connector), deadline);
}

} // namespace belay::relational
