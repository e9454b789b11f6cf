#pragma once

#include <QStringList>

#include <vector>

namespace belay {

struct Field
{
    QString name;
    QString type; ///< As the database declares it; may be empty.
    bool nullable = true;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("type", self.type);
        field("nullable", self.nullable);
    }
};

/// A table or a view.
struct ObjectType
{
    QString name;
    bool isView = false;
    std::vector<Field> columns;
    QStringList key;   ///< Empty when it has no primary key that a model may see.
    QStringList label; ///< The columns that name a row, if any do.

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("view", self.isView);
        field("fields", self.columns);
        field("key", self.key);
        field("label", self.label);
    }
};

/// A foreign key: `fromFields` of `from` refer to `toFields` of `to`.
struct Link
{
    QString from;
    QStringList fromFields;
    QString to;
    QStringList toFields;

    static void fields(auto& self, auto field)
    {
        field("from", self.from);
        field("from_fields", self.fromFields);
        field("to", self.to);
        field("to_fields", self.toFields);
    }
};

/// What a model may know about a source. Hidden columns, and the links over them, are not in it.
struct Ontology
{
    std::vector<ObjectType> types;
    std::vector<Link> links;

    static void fields(auto& self, auto field)
    {
        field("types", self.types);
        field("links", self.links);
    }
};

} // namespace belay
