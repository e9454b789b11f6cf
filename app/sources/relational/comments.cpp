#include "app/sources/relational/comments.h"

#include "app/sources/relational/failure.h"

#include <QRegularExpression>

#include <set>

namespace belay::relational {
namespace {

/// As " card number ", so that a name is found however its words are joined, and never inside a word.
QString spacedWords(QString text)
{
    for (QChar& letter : text)
        letter = letter.isLetterOrNumber() ? letter.toCaseFolded() : QChar(' ');
    return ' ' + text.simplified() + ' ';
}

class HiddenMentions
{
public:
    HiddenMentions(const Ontology& ontology, const std::multimap<QString, QString>& hidden)
    {
        for (const auto& [type, column] : hidden) {
            const QString words = spacedWords(column);
            m_byFirstWord.emplace(words.section(' ', 1, 1), Name{type, column, words});
        }
        for (const ObjectType& type : ontology.types) {
            for (const Field& field : type.columns)
                m_visible.insert(field.name);
        }
    }

    /// `type` is the one that the text is about, if any.
    [[nodiscard]] QString removedFrom(const QString& text, const QString& type) const
    {
        static const QRegularExpression endOfSentence(R"((?<=[.;!?]\s|\n))");
        if (text.isEmpty())
            return text;
        QString kept;
        for (const QString& sentence : text.split(endOfSentence))
            kept += removedFromSentence(sentence, type);
        return kept.trimmed();
    }

private:
    struct Name
    {
        QString type;
        QString column;
        QString words;
    };

    /// Beside its table the name surely means the column. Elsewhere it may be any word, so the sentence stays.
    [[nodiscard]] QString removedFromSentence(const QString& sentence, const QString& type) const
    {
        const QString words = spacedWords(sentence);
        QStringList unknown;
        for (const QString& word : words.split(' ', Qt::SkipEmptyParts)) {
            for (auto [entry, end] = m_byFirstWord.equal_range(word); entry != end; ++entry) {
                const Name& name = entry->second;
                if (!words.contains(name.words))
                    continue;
                if (name.type == type || words.contains(spacedWords(name.type)))
                    return {};
                if (!m_visible.contains(name.column) && !unknown.contains(name.column))
                    unknown << name.column;
            }
        }
        return withoutNames(sentence, unknown);
    }

    std::multimap<QString, Name> m_byFirstWord;
    std::set<QString> m_visible;
};

std::map<QString, QString> notesByFoldedName(const SourceConfig& config)
{
    std::map<QString, QString> notes;
    for (const auto& [name, note] : config.notes)
        notes[name.toCaseFolded()] = note;
    return notes;
}

void addNotes(Ontology& ontology, const std::map<QString, QString>& notes)
{
    const auto add = [&notes](QString& comment, const QString& name) {
        if (const auto note = notes.find(name.toCaseFolded()); note != notes.end())
            comment = (comment + '\n' + note->second).trimmed();
    };
    for (ObjectType& type : ontology.types) {
        add(type.comment, type.name);
        for (Field& field : type.columns)
            add(field.comment, type.name + '.' + field.name);
    }
}

void removeMentions(Ontology& ontology, const HiddenMentions& mentions)
{
    ontology.about = mentions.removedFrom(ontology.about, {});
    for (ObjectType& type : ontology.types) {
        type.comment = mentions.removedFrom(type.comment, type.name);
        for (Field& field : type.columns) {
            field.comment = mentions.removedFrom(field.comment, type.name);
            if (mentions.removedFrom(field.defaultSql, type.name) != field.defaultSql)
                field.defaultSql.clear();
        }
    }
}

} // namespace

Ontology withNotes(Ontology ontology, const SourceConfig& config, const std::multimap<QString, QString>& hidden)
{
    ontology.about = (ontology.about + '\n' + config.about).trimmed();
    if (!config.notes.empty())
        addNotes(ontology, notesByFoldedName(config));
    if (!hidden.empty())
        removeMentions(ontology, HiddenMentions(ontology, hidden));
    return ontology;
}

QStringList strayNotes(const Ontology& ontology, const SourceConfig& config)
{
    std::set<QString> known;
    for (const ObjectType& type : ontology.types) {
        known.insert(type.name.toCaseFolded());
        for (const Field& field : type.columns)
            known.insert(QString(type.name + '.' + field.name).toCaseFolded());
    }
    QStringList remarks;
    for (const auto& [name, note] : config.notes) {
        if (!known.contains(name.toCaseFolded())) {
            remarks << QString(R"(The "notes" entry "%1" names no table or column that models see, and so has no )"
                               "effect.")
                           .arg(name);
        }
    }
    return remarks;
}

} // namespace belay::relational
