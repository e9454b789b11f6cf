#pragma once

#include <QStringList>

#include <vector>

namespace belay {

struct Field
{
    QString name;
    QString type; ///< As the database declares it; may be empty.
    bool nullable = true;
    QString comment; ///< The database's, and then the owner's note.

    // Only a database tells these, and they are not sent to clients.
    QString defaultSql;
    bool isNumbered = false; ///< The database gives it a new id in each new row.
    bool isComputed = false;
    QStringList enumLabels;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("type", self.type);
        field("nullable", self.nullable);
        field("comment", self.comment);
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
    QString comment;
    bool isStored = false; ///< Its first rows cost next to nothing to read, unlike a view's or a service's.

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("view", self.isView);
        field("fields", self.columns);
        field("key", self.key);
        field("label", self.label);
        field("comment", self.comment);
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
    QString about; ///< What the owner says of the source as a whole.

    static void fields(auto& self, auto field)
    {
        field("types", self.types);
        field("links", self.links);
        field("about", self.about);
    }
};

} // namespace belay
