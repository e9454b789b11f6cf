#pragma once

#include "models/base/json.h"

#include <QDate>
#include <QStringList>

#include <optional>
#include <vector>

namespace belay::offline {

/// Whether a name may be matched by its singular or plural.
enum class Inflection { Exact, Any };

/// A word, a sign such as "<=", or whatever stood in quotes.
struct Word
{
    QString text;
    bool quoted = false;
};

/// A request, read from left to right. To look ahead, read a copy.
class Words
{
public:
    /// Drops what carries no meaning: "please", and the punctuation at the end.
    explicit Words(const QString& prompt);

    [[nodiscard]] bool atEnd() const { return m_next == m_tokens.size(); }
    /// What is still unread, as it was typed.
    [[nodiscard]] QString rest() const;
    /// What was read since `earlier`, as it was typed.
    [[nodiscard]] QString since(const Words& earlier) const;

    /// A copy in which the last word read is unread again.
    [[nodiscard]] Words oneBack() const;

    /// An empty word at the end.
    Word take();

    /// Reads the first of `phrases`, such as "how many|count", that comes next. Case is ignored.
    bool accept(const char* phrases);
    [[nodiscard]] bool startsWith(const char* phrases) const { return Words(*this).accept(phrases); }

    /// Reads the longest run of words that spells one of `names`, and returns what `matchesOf` does for it.
    std::vector<qsizetype> acceptName(const QStringList& names, Inflection inflection = Inflection::Any);

private:
    struct Token
    {
        Word word;
        qsizetype start = 0;
        qsizetype end = 0;
    };

    [[nodiscard]] QString typed(qsizetype first, qsizetype end) const;

    QString m_text;
    QList<Token> m_tokens;
    qsizetype m_next = 0;
};

/// The indexes of the names that `text` spells best: exactly, or else but for case, spaces, "_" and "-", or else as
/// a singular or plural. More than one means that it is ambiguous.
std::vector<qsizetype> matchesOf(const QString& text, const QStringList& names,
                                 Inflection inflection = Inflection::Any);

/// The number that `text` spells beyond doubt, such as "-5", "2.5" or "1,500".
std::optional<Json> numberIn(const QString& text);

/// Valid only for the form 2024-12-31.
QDate dateIn(const QString& text);

/// True for "true" and "yes", false for "false" and "no".
std::optional<bool> truthIn(const QString& text);

} // namespace belay::offline
