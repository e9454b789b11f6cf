#pragma once

#include "tests/sources/sqlite/fixture.h"
#include "tests/support/postgres/postgres_server.h"

namespace belay::test {

/// For a test that waits for something while a call is in progress.
constexpr Limits unhurried{.queryTime = std::chrono::minutes(2), .lockTime = std::chrono::minutes(2)};

/// The server's database with a new schema, a Source on it under a plain role, and the owner's connection to it.
struct Shop
{
    Shop(const PostgresServer& server, const QString& schema, const QStringList& hide = {}, const Limits& limits = {})
        : config{.name = "shop", .url = server.url("belay"), .hide = hide}, other(server.url("owner"))
    {
        server.reset(schema);
        source = must(openSource(config, limits));
    }

    [[nodiscard]] Result<Rows> read(const QString& sql) const { return source->read({sql}); }
    [[nodiscard]] Json rows(const QString& sql) const { return must(read(sql)).rows; }
    [[nodiscard]] Result<Preview> preview(const QString& sql) const { return source->preview(Fixture::edit({sql})); }
    [[nodiscard]] RowChanges changes(const QString& sql) const { return must(preview(sql)).changes; }

    /// Opens the source again, after a change to `config`.
    void reopen(const Limits& limits = {}) { source = must(openSource(config, limits)); }

    /// Previews and executes the plan, and gives the rows that were written.
    RowChanges carryOut(const Plan& plan)
    {
        const Execution outcome =
            source->execute({QString::number(++actions)}, plan, must(source->preview(plan)).changes);
        if (!std::holds_alternative<execution::Written>(outcome))
            abortTest(outline(outcome));
        return std::get<execution::Written>(outcome).changes;
    }

    [[nodiscard]] QString advice() const { return must(source->advice(true)).join('\n'); }

    int actions = 0;
    SourceConfig config;
    PostgresClient other;
    std::shared_ptr<Source> source;
};

} // namespace belay::test
