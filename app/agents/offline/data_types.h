#pragma once

/// What the model learns about the data from `describe_ontology`, and the queries that it makes of one type.

#include "app/agents/offline/turn.h"
#include "app/agents/offline/words.h"

namespace belay::offline {

struct DataType
{
    QString source; ///< Empty when there is only one.
    QString name;
    QStringList key;
    QStringList fields;
    QStringList fieldTypes; ///< As declared, in the same order. Empty until `readType` if the ontology is large.
    QStringList references; ///< The fields that refer to another object.
    Json referrers;         ///< By type, the fields by which it refers to this one. Null until `withReferrers`.
};

struct DataTypes
{
    std::vector<DataType> all;
    QStringList problems; ///< One for each source that could not be read.
};

/// What a field is declared to hold.
enum class FieldKind { Number, Text, Time, Unknown };

DataTypes typesIn(const Json& ontology);

/// The names of thousands of types come in pages.
Result<> addLaterPages(Turn& turn, const Json& ontology, DataTypes& types);

/// "source.name" when there are several sources.
QString fullName(const DataType& type);

FieldKind kindOf(const DataType& type, const QString& field);

/// With its fields too.
Result<DataType> withReferrers(Turn& turn, const DataType& type);

/// Reads the name of a type, and returns that type with its fields.
Result<DataType> readType(Turn& turn, const DataTypes& types, Words& words);

/// Reads the name of a field, if exactly one comes next.
std::optional<QString> acceptField(const DataType& type, Words& words);

/// Calls a tool with `arguments` and the type's name and source.
Result<Json> callOn(Turn& turn, const DataType& type, const QString& tool, Json arguments);

/// The values of `field` that differ from `text` at most in case.
Result<Json> storedSpellings(Turn& turn, const DataType& type, const QString& field, const QString& text);

/// Each looks at a value of the field. A database compares and adds up anything, whether or not that means something.
Result<> checkHoldsNumbers(Turn& turn, const DataType& type, const QString& field);
Result<> checkHoldsDates(Turn& turn, const DataType& type, const QString& field);

/// One entry of `where`.
Json condition(const QString& field, const QString& op, const Json& value = {});

} // namespace belay::offline
