#pragma once

#include "tests/sources/fixture.h"
#include "tests/support/postgres/postgres_server.h"

namespace belay::test {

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

    SourceConfig config;
    PostgresClient other;
    std::shared_ptr<Source> source;
};

} // namespace belay::test
