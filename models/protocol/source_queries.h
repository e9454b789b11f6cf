#pragma once

/// Reading a workspace's sources. It goes through the same guard as a model's reads, so hidden columns are hidden here
/// too.

#include "models/base/json.h"
#include "models/protocol/answerer.h"
#include "models/records/actor.h"
#include "models/records/browsing.h"

namespace belay {

struct OutlineCatalog
{
    static constexpr auto name = "outline_catalog";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Workers;
    using Reply = CatalogOutline;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

struct BrowseObjects
{
    static constexpr auto name = "browse_objects";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Workers;
    using Reply = ObjectPage;

    QString source;
    QString type;
    Json match = Json::object(); ///< The cells that some fields must equal, as at the far end of a link.
    QString text;                ///< Words, each part of any field.
    QString orderBy;             ///< A field; the key orders the rest.
    bool descending = false;
    /// How many rows to skip. A view has no key to page by, so a change between two pages can shift the rows.
    std::optional<qint64> after;
    bool whole = false; ///< For an export: every row and every value in full, or else a refusal.

    static void fields(auto& self, auto field)
    {
        field("source", self.source);
        field("type", self.type);
        field("match", self.match);
        field("text", self.text);
        field("order_by", self.orderBy);
        field("descending", self.descending);
        field("after", self.after);
        field("whole", self.whole);
    }
};

/// This and `QuerySource` have the replies of docs/reference/http-source.md. `source` may be empty if there is only
/// one.
struct DescribeSource
{
    static constexpr auto name = "describe_source";
    static constexpr auto permission = Permission::ReadActions;
    static constexpr auto answerer = Answerer::Workers;
    using Reply = Json;

    QString source;

    static void fields(auto& self, auto field) { field("source", self.source); }
};

struct QuerySource
{
    static constexpr auto name = "query_source";
    static constexpr auto permission = Permission::ReadActions;
    static constexpr auto answerer = Answerer::Workers;
    using Reply = Json;

    QString source;
    Json query; ///< The arguments of `query_objects`.

    static void fields(auto& self, auto field)
    {
        field("source", self.source);
        field("query", self.query);
    }
};

} // namespace belay
