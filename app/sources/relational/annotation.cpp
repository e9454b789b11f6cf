#include "app/sources/relational/annotation.h"

#include "app/sources/relational/labels.h"
#include "models/base/cell.h"
#include "models/base/enum_names.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::relational {
namespace {

ValueType valueTypeOf(const Column& column, Lexicon lexicon)
{
    const auto anyCase = [](const char* pattern) {
        return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
    };
    static const QRegularExpression shape =
        anyCase(R"(\A(\w+\.)?(geometry\w*|geography|(multi)?(point|linestring|polygon))\b)");
    static const QRegularExpression time = anyCase(R"(\A(date|timestamp|datetime)\b)");
    static const QRegularExpression timeName(R"((_at|[a-z]At|_on|[Tt]imestamp)\z)");
    static const QRegularExpression number =
        anyCase(R"(\A(unsigned )?((tiny|small|medium|big ?)?int(eger|\d)?|real|float|double|numeric|decimal|money)\b)");
    const QString& type = column.baseType.isEmpty() ? column.type : column.baseType;
    if (type.endsWith(']'))
        return ValueType::Other;
    if (type.contains(shape))
        return ValueType::Geometry;
    if (type.contains(time) || column.name.contains(timeName))
        return ValueType::Time;
    if (lexicon == Lexicon::Postgres)
        return type.startsWith("numeric") ? ValueType::Decimal : ValueType::Other;
    return type.contains(number) ? ValueType::Number : ValueType::Other;
}

/// Equal for a foreign key and the key that it leads to, even where SQLite has the text '3' for the number 3.
QStringList spellingOf(const Json& row, const QStringList& columns)
{
    QStringList parts;
    for (const QString& column : columns) {
        const Json& cell = cellAt(row, column);
        if (cell.is_null())
            return {};
        parts << (cell.is_string() ? stringIn(cell) : toText(cell));
    }
    return parts;
}

/// For a row with no name of its own, such as a payment or an order's line: the names that its key refers to, or else
/// the first that any column does.
QString borrowedLabel(const RowChange& change)
{
    QStringList inKey;
    QStringList others;
    for (const QString& column : change.columns) {
        const RowReference* reference = referenceIn(change, column);
        const auto isHidden = [&change](const QString& part) { return change.hidden.contains(part); };
        if (reference && !reference->before.isEmpty() && std::ranges::none_of(reference->columns, isHidden))
            (change.key.contains(column.toStdString()) ? inKey : others) << reference->before;
    }
    const QStringList names = inKey.isEmpty() ? others.mid(0, 1) : inKey;
    return names.isEmpty() ? QString() : "of " + names.join(" and ");
}

class Annotator
{
public:
    Annotator(const Job& job, Preview& preview)
        : m_job(job), m_layout(job.session.layout()), m_changes(preview.changes), m_concerns(preview.concerns)
    { }

    void run()
    {
        for (RowChange& change : m_changes)
            describe(change);
        for (auto& [target, names] : m_names)
            lookUp(target, names);
        for (const RowChange& change : m_changes)
            takeNamesFrom(change);
        for (RowChange& change : m_changes) {
            nameReferences(change);
            if (change.label.isEmpty())
                change.label = borrowedLabel(change);
        }
        noteWholeTables();
        for (const QString& table : m_job.session.filteredTables())
            m_concerns.push_back({Concern::Kind::Filtered, table});
    }

private:
    /// What all rows of a table share.
    struct Description
    {
        QStringList label;
        Json types = Json::object();
        std::vector<RowReference> references;
    };

    struct Name
    {
        Json key;
        QString before;
        QString after;
    };

    /// A table, and the columns by which it is referred to.
    using Target = std::pair<QString, QStringList>;
    using Names = std::map<QStringList, Name>;

    const Description& descriptionOf(const QString& name)
    {
        const auto [entry, isNew] = m_descriptions.try_emplace(name);
        Description& description = entry->second;
        const Relation* table = isNew ? m_layout.relation(name) : nullptr;
        if (!table)
            return description;
        description.label = labelColumnsOf(*table, m_job.config);
        for (const Column& column : table->columns) {
            if (const ValueType type = valueTypeOf(column, m_layout.lexicon); type != ValueType::Other)
                description.types[column.name.toStdString()] = nameOf(type);
        }
        for (const auto* keys : {&table->foreignKeys, &table->partitionKeys}) {
            for (const ForeignKey& key : *keys) {
                const Relation* parent = m_layout.relation(key.parent);
                if (parent && parent->isListed && !key.from.isEmpty() && key.from.size() == key.to.size())
                    description.references.push_back({key.from, key.parent, key.to});
            }
        }
        return description;
    }

    void describe(RowChange& change)
    {
        const Description& description = descriptionOf(change.table);
        const Json& row = change.op == RowOperation::Insert ? change.after : change.before;
        change.label = labelFrom(row, description.label, change.hidden);
        change.types = description.types;
        change.references = description.references;
        for (const RowReference& reference : change.references) {
            if (descriptionOf(reference.table).label.isEmpty())
                continue;
            for (const Side side : {Side::Before, Side::After}) {
                if (std::optional<RowName> parent = referredRow(change, reference, side)) {
                    const QStringList spelling = spellingOf(parent->key, reference.to);
                    m_names[{reference.table, reference.to}][spelling].key = std::move(parent->key);
                }
            }
        }
    }

    /// A card without a name on it is better than none, as when the role may not read the other table.
    void ifPossible(const std::function<void()>& work)
    {
        m_job.session.control("SAVEPOINT annotating");
        try {
            work();
        } catch (const Failure& failure) {
            if (failure.cause == Failure::Cause::Race || failure.error.code == ErrorCode::Unavailable
                || failure.error.code == ErrorCode::Timeout || m_job.deadline.hasPassed())
                throw;
            m_job.session.control("ROLLBACK TO annotating");
        }
        m_job.session.control("RELEASE annotating");
    }

    void lookUp(const Target& target, Names& names)
    {
        std::vector<Json> keys;
        keys.reserve(names.size());
        for (const auto& entry : names)
            keys.push_back(entry.second.key);
        const QStringList& label = descriptionOf(target.first).label;
        ifPossible([&] {
            for (const Json& row :
                 m_job.session.lookUp(*m_layout.relation(target.first), target.second, keys, target.second + label)) {
                if (const auto name = names.find(spellingOf(row, target.second)); name != names.end())
                    name->second.before = name->second.after = labelFrom(row, label);
            }
        });
    }

    /// The database has only the rows as they are now, and does not know which values the change has made hidden.
    void takeNamesFrom(const RowChange& change)
    {
        const QStringList& label = descriptionOf(change.table).label;
        for (auto entry = m_names.lower_bound({change.table, {}});
             entry != m_names.end() && entry->first.first == change.table; ++entry) {
            Names& names = entry->second;
            if (const auto old = names.find(spellingOf(change.before, entry->first.second)); old != names.end())
                old->second.before = labelFrom(change.before, label, change.hidden);
            if (const auto now = names.find(spellingOf(change.after, entry->first.second)); now != names.end()) {
                now->second.after = labelFrom(change.after, label, change.hidden);
                if (!change.hidden.isEmpty())
                    now->second.before = labelFrom(change.before, label, change.hidden);
            }
        }
    }

    void nameReferences(RowChange& change) const
    {
        for (RowReference& reference : change.references) {
            const auto target = m_names.find({reference.table, reference.to});
            if (target == m_names.end())
                continue;
            const Names& names = target->second;
            if (const auto old = names.find(spellingOf(change.before, reference.columns)); old != names.end())
                reference.before = old->second.before;
            if (const auto now = names.find(spellingOf(change.after, reference.columns)); now != names.end())
                reference.after = now->second.after;
        }
    }

    /// Rows that a statement leaves as they were count too, since they show that it lacks a WHERE.
    void noteWholeTables()
    {
        struct Counts
        {
            qint64 reached = 0;
            qint64 remaining = 0;
        };
        std::map<QString, Counts> tables;
        for (const RowChange& change : m_changes) {
            if (change.indirect && change.op == RowOperation::Update)
                continue;
            Counts& counts = tables[change.table];
            counts.reached += change.op == RowOperation::Insert ? 0 : 1;
            counts.remaining += change.op == RowOperation::Delete ? 0 : 1;
        }
        for (const auto& entry : tables) {
            const Relation* table = m_layout.relation(entry.first);
            const Counts& counts = entry.second;
            if (!table || counts.reached < 2)
                continue;
            ifPossible([&] {
                if (m_job.session.count(*table, counts.remaining + 1) == counts.remaining)
                    m_concerns.push_back({Concern::Kind::EveryRow, table->name, {}, counts.reached});
            });
        }
    }

    const Job& m_job;
    const Layout& m_layout;
    RowChanges& m_changes;
    std::vector<Concern>& m_concerns;
    std::map<QString, Description> m_descriptions;
    std::map<Target, Names> m_names;
};

} // namespace

void annotate(const Job& job, Preview& preview)
{
    Annotator(job, preview).run();
}

} // namespace belay::relational
