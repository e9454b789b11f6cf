#pragma once

/// What a person sees when looking through a workspace's sources by hand.

#include "models/base/json.h"
#include "models/records/ontology.h"

#include <optional>

namespace belay {

struct SourceOutline
{
    QString name;
    Ontology ontology;
    QString problem; ///< Why it cannot be read now.
    bool edits = false;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("ontology", self.ontology);
        field("problem", self.problem);
        field("edits", self.edits);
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
    QString pattern;
    QString references;      ///< The type whose objects it names,
    QString referencedField; ///< by this field.
    Json items;              ///< Of a list: an outline without a name, which for objects has `properties` by name.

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
        field("pattern", self.pattern);
        field("references", self.references);
        field("field", self.referencedField);
        field("items", self.items);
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

struct ObjectPage
{
    QStringList columns;
    /// Each a list of cells (see cell.h). A value that is too long for a page is `{"excerpt": TEXT}`.
    std::vector<Json> rows;
    std::optional<qint64> next;
    QStringList filtered; ///< The tables of which row-level security may have left out rows.
    Json labels =
        Json::object(); ///< For a foreign key's column, the names of the rows referred to, by the cells' text.

    static void fields(auto& self, auto field)
    {
        field("columns", self.columns);
        field("rows", self.rows);
        field("next", self.next);
        field("filtered", self.filtered);
        field("labels", self.labels);
    }
};

} // namespace belay
