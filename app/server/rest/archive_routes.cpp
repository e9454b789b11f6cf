#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"
#include "models/client/session_export.h"

namespace belay {
namespace {

struct SessionExportRequest
{
    static constexpr auto permission = GetSession::permission;

    SessionId id;
    TranscriptFormat format = TranscriptFormat::Json;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("format", self.format);
    }
};

void replyWithExport(RestCall& call)
{
    const std::optional request = call.read<SessionExportRequest>();
    if (!request)
        return;
    const QByteArray type =
        request->format == TranscriptFormat::Json ? "application/json" : "text/markdown; charset=utf-8";
    exportSession(*call.connection, request->id, request->format, &call, [&call, type](const Result<QByteArray>& file) {
        if (!file)
            return call.fail(file.error());
        call.exchange.respond({.contentType = type, .body = *file});
    });
}

Json exportSchema()
{
    Json whole = schema::ofType("object");
    schema::addProperty(whole, "session", schemaOf<Session>());
    schema::addProperty(whole, "messages", schemaOf<std::vector<Message>>());
    return whole;
}

} // namespace

std::vector<RouteParameter> withAuditFilter(std::vector<RouteParameter> parameters)
{
    parameters.insert(parameters.end(),
                      {{"actor", "Only this person or agent."},
                       {"action_name", "Only actions of this name."},
                       {"source", "Only actions on this source."},
                       {"table", "Only actions that change this table."},
                       {"row", "Only actions that change the row with this key, as `DEP-1` or `depot=DEP-1`."},
                       {"since", "Not before this time."},
                       {"until", "Only before this time."}});
    return parameters;
}

std::vector<Route> archiveRoutes()
{
    constexpr auto group = "Archive";
    return {
        about<SearchMessages>(
            {.method = "GET",
             .path = "/search",
             .group = group,
             .summary = "Search all transcripts",
             .description = "A page searches only so far, so it can be empty and still have a `next`.",
             .parameters = {{"text", "Words, or phrases in double quotes, that a message must all hold.", true},
                            afterParameter,
                            limitParameter},
             .replies = {{200, "A page, newest first.", schemaOf<Page<SearchHit>>()}},
             .run = handlers::query<SearchMessages>}),
        about<SessionExportRequest>({.method = "GET",
                                     .path = "/sessions/{id}/export",
                                     .group = group,
                                     .summary = "Export a session",
                                     .parameters = {{"format", "JSON by default."}},
                                     .replies = {{200, "The session and its whole transcript.", exportSchema()}},
                                     .run = replyWithExport}),
        about<DeleteSession>(
            {.method = "DELETE",
             .path = "/sessions/{id}",
             .group = group,
             .summary = "Delete a session",
             .description = "Erases its transcript and what its agents remembered. Its actions and events stay.",
             .replies = {{200, "Its text is gone from the store's files.", schema::ofType("object")},
                         {409, "It is running or paused."}},
             .run = handlers::command<DeleteSession>}),
        about<EraseAction>(
            {.method = "POST",
             .path = "/actions/{id}/erase",
             .group = group,
             .summary = "Erase an action's rows",
             .description = "Also erases its parameters, titles, notes and receipt, the same of the cards that replace "
                            "or undo it, and their sessions. Who decided what, and when, stays in the audit.",
             .replies = {{200, "What is gone from the store's files and from the receipts.", schemaOf<Erasure>()},
                         {409, "It, a card that is tied to it or a session of theirs has not ended."},
                         {503, "It is erased, but its source could not be reached to empty the receipt."}},
             .run = handlers::command<EraseAction>}),
        about<ListWrites>(
            {.method = "GET",
             .path = "/audit/writes",
             .group = group,
             .summary = "List changed rows",
             .description = "Each row that an executed action changed, with who proposed and approved it.",
             .parameters = withAuditFilter({afterParameter, limitParameter}),
             .replies = {{200, "A page, newest first.", schemaOf<Page<RowWrite>>()}},
             .run = handlers::query<ListWrites>}),
    };
}

} // namespace belay
