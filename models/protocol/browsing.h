#pragma once

/// Looking through a workspace's sources by hand. It goes through the same guard as a model's reads, so hidden
/// columns are hidden here too.

#include "models/base/json.h"
#include "models/records/actor.h"
#include "models/records/ontology.h"

#include <optional>

namespace belay {

struct SourceOutline
{
    QString name;
    Ontology ontology;
    QString problem; ///< Why it cannot be read now.

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("ontology", self.ontology);
        field("problem", self.problem);
    }
};

/// A parameter as `list_actions` describes it. A member that is null sets no rule.
struct ParameterOutline
{
    QString name;
    QString type;
    QString description;
    bool required = false;
    Json defaultValue;
    Json minimum;
    Json maximum;
    Json choices;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("type", self.type);
        field("description", self.description);
        field("required", self.required);
        field("default", self.defaultValue);
        field("minimum", self.minimum);
        field("maximum", self.maximum);
        field("enum", self.choices);
    }
};

struct ActionOutline
{
    QString name;
    QString description;
    QString source; ///< Empty if a parameter chooses it.
    std::vector<ParameterOutline> params;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("description", self.description);
        field("source", self.source);
        field("params", self.params);
    }
};

struct CatalogOutline
{
    std::vector<SourceOutline> sources;
    std::vector<ActionOutline> actions;

    static void fields(auto& self, auto field)
    {
        field("sources", self.sources);
        field("actions", self.actions);
    }
};

struct OutlineCatalog
{
    static constexpr auto name = "outline_catalog";
    static constexpr auto permission = Permission::Read;
    static constexpr bool forWorkers = true;
    using Reply = CatalogOutline;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

struct ObjectPage
{
    QStringList columns;
    /// Each a list of cells (see cell.h). A value that is too long for a page is `{"excerpt": TEXT}`.
    std::vector<Json> rows;
    std::optional<qint64> next;
    QStringList filtered; ///< The tables of which row-level security may have left out rows.

    static void fields(auto& self, auto field)
    {
        field("columns", self.columns);
        field("rows", self.rows);
        field("next", self.next);
        field("filtered", self.filtered);
    }
};

struct BrowseObjects
{
    static constexpr auto name = "browse_objects";
    static constexpr auto permission = Permission::Read;
    static constexpr bool forWorkers = true;
    using Reply = ObjectPage;

    QString source;
    QString type;
    Json match = Json::object(); ///< The cells that some fields must equal, as at the far end of a link.
    QString text;                ///< Part of any field.
    QString orderBy;             ///< A field; the key orders the rest.
    bool descending = false;
    /// How many rows to skip. A view has no key to page by, so a change between two pages can shift the rows.
    std::optional<qint64> after;

    static void fields(auto& self, auto field)
    {
        field("source", self.source);
        field("type", self.type);
        field("match", self.match);
        field("text", self.text);
        field("order_by", self.orderBy);
        field("descending", self.descending);
        field("after", self.after);
    }
};

} // namespace belay
