#include "app/sources/postgres/postgres_source.h"

#include "app/sources/postgres/session.h"
#include "app/sources/postgres/url.h"
#include "app/sources/relational/sql_source.h"

namespace belay::postgres {

Result<std::shared_ptr<Source>> makeSource(const SourceConfig& config, const Limits& limits)
{
    for (const QString& url : {config.url, config.readUrl.isEmpty() ? config.url : config.readUrl}) {
        if (const Result<> usable = checkUrl(url); !usable)
            return usable.error();
    }
    const auto database = std::make_shared<Database>();
    database->config = config;
    for (QString* url : {&database->config.url, &database->config.readUrl}) {
        if (config.isolated && !url->isEmpty())
            *url = isolatedUrl(*url);
    }
    database->limits = limits;
    return makeSqlSource(config, limits, Lexicon::Postgres, [database](Purpose purpose, const Deadline& deadline) {
        return openSession(*database, purpose, deadline);
    });
}

} // namespace belay::postgres
