#include "app/sources/service/service_replies.h"

#include "app/sources/relational/secret_names.h"
#include "app/sources/relational/values.h"
#include "models/base/codec.h"

#include <algorithm>

namespace belay::service {
namespace {

Error wrongReply(const QString& problem)
{
    return {ErrorCode::Invalid, problem};
}

bool isListed(const QStringList& entries, const QString& type, const QString& field)
{
    return entries.contains(type + '.' + field, Qt::CaseInsensitive);
}

bool isKeptFromModels(const SourceConfig& config, const QString& type, const Field& field)
{
    return isListed(config.hide, type, field.name)
        || (relational::looksSecret(type, field.name, field.type) && !isListed(config.show, type, field.name));
}

bool hidesAny(const QStringList& hide, const QString& type, const QStringList& fields)
{
    return std::ranges::any_of(fields, [&](const QString& field) { return isListed(hide, type, field); });
}

bool hasFields(const Ontology& ontology, const QString& typeName, const QStringList& fields)
{
    const auto type = std::ranges::find(ontology.types, typeName, &ObjectType::name);
    return type != ontology.types.end() && std::ranges::all_of(fields, [&type](const QString& field) {
               return std::ranges::count(type->columns, field, &Field::name) == 1;
           });
}

Result<> complete(RowChange& change, const SourceConfig& config)
{
    const auto fits = [](const Json& row, bool exists) { return exists ? row.is_object() : row.is_null(); };
    if (change.table.isEmpty() || !change.key.is_object())
        return wrongReply(R"(a change without a "table", or whose "key" is no object)");
    if (!fits(change.before, change.op != RowOperation::Insert)
        || !fits(change.after, change.op != RowOperation::Delete))
        return wrongReply(R"(a change whose "before" and "after" do not fit its "op")");
    const QStringList columns = relational::namesIn(change.after.is_null() ? change.before : change.after);
    if (change.op == RowOperation::Update && columns != relational::namesIn(change.before))
        return wrongReply(R"(an update whose "before" and "after" have different fields)");

    change.columns.removeIf([&columns](const QString& column) { return !columns.contains(column); });
    change.columns << columns;
    change.columns.removeDuplicates();
    for (const QString& column : columns + relational::namesIn(change.key)) {
        if (isKeptFromModels(config, change.table, {column}))
            change.hidden << column;
    }
    change.hidden.removeDuplicates();
    // These are not in the contract, and would have a card promise what nothing checks.
    change.relative = change.leftToTriggers = QStringList();
    change.refersToNew = change.varyingParts = Json::object();
    change.capturedAt.reset();
    return Done{};
}

} // namespace

Result<Ontology> ontologyIn(const Json& description)
{
    if (member(description, "version") != contractVersion)
        return wrongReply(QString(R"(a "version" other than %1)").arg(contractVersion));
    Result<Ontology> ontology = decode<Ontology>(description);
    if (!ontology)
        return wrongReply("a wrong value: " + ontology.error().message);
    for (const ObjectType& type : ontology->types) {
        if (type.name.isEmpty() || type.columns.empty() || !hasFields(*ontology, type.name, type.key))
            return wrongReply(
                QString(R"(the type "%1", which needs a name, fields and a key among them)").arg(type.name));
    }
    for (const Link& link : ontology->links) {
        if (link.fromFields.isEmpty() || link.fromFields.size() != link.toFields.size()
            || !hasFields(*ontology, link.from, link.fromFields) || !hasFields(*ontology, link.to, link.toFields))
            return wrongReply(
                QString(R"(a link from "%1" to "%2" that does not fit their fields)").arg(link.from, link.to));
    }
    return ontology;
}

Result<QStringList> hiddenFields(const Ontology& ontology, const SourceConfig& config)
{
    for (const QString& entry : config.hide) {
        const bool matches = std::ranges::any_of(ontology.types, [&entry](const ObjectType& type) {
            return std::ranges::any_of(type.columns,
                                       [&](const Field& field) { return isListed({entry}, type.name, field.name); });
        });
        if (!matches) {
            return Error{ErrorCode::Configuration,
                         QString(R"(The "hide" entry "%1" in belay.json names no field of this service. The source )"
                                 "stays closed until it does, so that a typo exposes nothing.")
                             .arg(entry)};
        }
    }
    QStringList hidden;
    for (const ObjectType& type : ontology.types) {
        for (const Field& field : type.columns) {
            if (isKeptFromModels(config, type.name, field))
                hidden << type.name + '.' + field.name;
        }
    }
    return hidden;
}

Ontology withoutHidden(Ontology ontology, const QStringList& hidden)
{
    for (ObjectType& type : ontology.types) {
        std::erase_if(type.columns, [&](const Field& field) { return isListed(hidden, type.name, field.name); });
        if (hidesAny(hidden, type.name, type.key))
            type.key.clear();
    }
    std::erase_if(ontology.types, [](const ObjectType& type) { return type.columns.empty(); });
    std::erase_if(ontology.links, [&hidden](const Link& link) {
        return hidesAny(hidden, link.from, link.fromFields) || hidesAny(hidden, link.to, link.toFields);
    });
    return ontology;
}

Result<RowChanges> changesIn(const Json& reply, const SourceConfig& config)
{
    Result<RowChanges> changes = decode<RowChanges>(member(reply, "changes"));
    if (!changes)
        return wrongReply(R"(wrong "changes": )" + changes.error().message);
    for (RowChange& change : *changes) {
        if (const Result<> whole = complete(change, config); !whole)
            return whole.error();
    }
    return changes;
}

Json changesForService(const RowChanges& changes)
{
    Json list = Json::array();
    for (const RowChange& change : changes) {
        const Json whole = encode(change);
        Json& kept = list.emplace_back();
        for (const char* name : {"table", "op", "key", "before", "after", "generated", "indirect"})
            kept[name] = whole.at(name);
    }
    return list;
}

} // namespace belay::service
