#include "app/tools/catalog/type_description.h"

#include "app/tools/catalog/object_query.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay {
namespace {

constexpr qsizetype longestComment = 2'000;
constexpr qsizetype longestMention = 100;
constexpr qsizetype longestExpression = 600;
constexpr qsizetype longestViewSql = 8'000;
constexpr qsizetype mostLabels = 60;

std::vector<const Link*> linksUnder(const std::multimap<QString, const Link*>& index, const QString& type)
{
    std::vector<const Link*> links;
    for (auto [entry, end] = index.equal_range(type); entry != end; ++entry)
        links.push_back(entry->second);
    return links;
}

QString quotedIfOdd(const QString& name)
{
    static const QRegularExpression plain(R"(\A[\w.]+\z)", QRegularExpression::UseUnicodePropertiesOption);
    return name.contains(plain) ? name : sqlName(name);
}

QString commentLine(QString comment, qsizetype longest)
{
    static const QRegularExpression openLineEnd(R"((?<=[\p{L}\p{N}])\s*\n\s*(?=\p{Lu}))");
    return shortened(comment.replace(openLineEnd, ". ").simplified(), longest);
}

/// PostgreSQL spells out the type of every string.
QString withoutTextCasts(QString sql, qsizetype longest)
{
    static const QRegularExpression cast(R"((?<=')::(text|character varying|bpchar)\b(?![\[(]))");
    return shortened(sql.remove(cast), longest);
}

QString lineOfField(const Field& field, const ObjectType& type, const QStringList& targets, const QString& finding)
{
    QStringList parts{QString(quotedIfOdd(field.name) + ' ' + field.type).trimmed()};
    if (type.key == QStringList{field.name})
        parts << (field.isNumbered ? "generated key" : "key");
    else if (field.isNumbered || field.isComputed)
        parts << (field.isNumbered ? "generated" : "computed");
    else if (!field.nullable && !type.key.contains(field.name))
        parts << "not null";
    if (!field.isNumbered && !field.defaultSql.isEmpty()) {
        QString value = field.defaultSql;
        parts << "default " + withoutTextCasts(value.replace("'::" + field.type, "'"), longestExpression);
    }
    for (const QString& target : targets)
        parts << "-> " + target;
    QStringList labels;
    for (const QString& label : field.enumLabels.mid(0, mostLabels))
        labels << sqlLiteral(label);
    if (field.enumLabels.size() > mostLabels)
        labels << QString("and %1 more").arg(field.enumLabels.size() - mostLabels);
    if (!labels.isEmpty() || !finding.isEmpty())
        parts << (labels.isEmpty() ? finding : "one of " + labels.join(' '));
    return parts.join("; ")
        + (field.comment.isEmpty() ? QString() : " -- " + commentLine(field.comment, longestComment));
}

} // namespace

LinkIndex::LinkIndex(const Ontology& ontology)
{
    for (const Link& link : ontology.links) {
        m_byStart.emplace(link.from, &link);
        m_byEnd.emplace(link.to, &link);
    }
    for (const ObjectType& type : ontology.types)
        m_keys[type.name] = type.key;
}

std::vector<const Link*> LinkIndex::from(const ObjectType& type) const
{
    return linksUnder(m_byStart, type.name);
}

std::vector<const Link*> LinkIndex::to(const ObjectType& type) const
{
    return linksUnder(m_byEnd, type.name);
}

QString LinkIndex::targetOf(const Link& link) const
{
    const auto key = m_keys.find(link.to);
    if (link.toFields.size() > 1)
        return QString("%1 (%2)").arg(quotedIfOdd(link.to), link.toFields.join(", "));
    const bool leadsToKey = key != m_keys.end() && key->second == link.toFields;
    return quotedIfOdd(link.to) + (leadsToKey ? QString() : '.' + quotedIfOdd(link.toFields.front()));
}

Json describeType(const ObjectType& type, const LinkIndex& links, const TypeDetails& details)
{
    Json described = Json::object();
    std::map<QString, QStringList> targets;
    for (const Link* link : links.from(type)) {
        if (link->fromFields.size() == 1)
            targets[link->fromFields.front()] << links.targetOf(*link);
        else
            described["links"].push_back(QString("(%1) -> %2").arg(link->fromFields.join(", "), links.targetOf(*link)));
    }
    const auto& findings = details.sample.findings;
    for (const Field& field : type.columns) {
        const QString finding = findings.contains(field.name) ? findings.at(field.name) : QString();
        described["fields"].push_back(lineOfField(field, type, targets[field.name], finding));
    }
    for (const QString& check : details.definition.checks)
        described["checks"].push_back(withoutTextCasts(check, longestExpression));
    if (!type.comment.isEmpty())
        described["about"] = commentLine(type.comment, longestComment);
    if (type.key.size() > 1)
        described["key"] = type.key;
    if (!details.rows.is_null())
        described[details.sample.isFiltered ? "rows_under_row_level_security" : "rows"] = details.rows;
    if (type.isView) {
        const QString& sql = details.definition.sql;
        described["view"] = sql.isEmpty() ? Json(true) : Json(withoutTextCasts(sql, longestViewSql));
    }
    return described;
}

Json describeReferrers(const ObjectType& type, const LinkIndex& links)
{
    Json referrers = Json::object();
    for (const Link* link : links.to(type))
        referrers[link->from.toStdString()].push_back(link->fromFields.join(", "));
    return referrers;
}

QString outlineOfView(const ObjectType& view)
{
    return namesOf(view.columns).join(',')
        + (view.comment.isEmpty() ? QString() : " -- " + commentLine(view.comment, 2 * longestMention));
}

Json mentionOf(const ObjectType& type)
{
    return type.comment.isEmpty() ? Json::object() : Json{{"about", commentLine(type.comment, longestMention)}};
}

} // namespace belay
