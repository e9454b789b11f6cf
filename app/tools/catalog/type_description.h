#pragma once

/// One type as `describe_ontology` words it. Each field is one line, which takes a third of the room of an object.

#include "app/tools/catalog/samples.h"

namespace belay {

/// What has to be asked of the source for each type. Any of it may be missing.
struct TypeDetails
{
    Definition definition;
    Sample sample;
    Json rows;
};

/// The links that start or end at each type.
class LinkIndex
{
public:
    explicit LinkIndex(const Ontology& ontology);

    [[nodiscard]] std::vector<const Link*> from(const ObjectType& type) const;
    [[nodiscard]] std::vector<const Link*> to(const ObjectType& type) const;
    /// "customers", or "customers.code" if the link leads to anything but a key of one field.
    [[nodiscard]] QString targetOf(const Link& link) const;

private:
    std::multimap<QString, const Link*> m_byStart;
    std::multimap<QString, const Link*> m_byEnd;
    std::map<QString, QStringList> m_keys;
};

Json describeType(const ObjectType& type, const LinkIndex& links, const TypeDetails& details = {});

/// For each type that refers to this one, the fields by which it does.
Json describeReferrers(const ObjectType& type, const LinkIndex& links);

/// The names of its fields, and the start of its comment.
QString outlineOfView(const ObjectType& view);

/// For a list of names: no more than the start of its comment.
Json mentionOf(const ObjectType& type);

} // namespace belay
