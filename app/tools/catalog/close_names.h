#pragma once

/// Finds a name as people type it: in any case, without its accents, with its words in any order, or with a slip.

#include <QStringList>

#include <compare>
#include <optional>

namespace belay {

/// Words in lower case, without accents or punctuation, and with one space between them.
QString plainWords(const QString& text);

/// The less, the closer.
struct NameDistance
{
    int mistakes = 0;
    int partWords = 0;          ///< The words typed that are no whole word of the name.
    qsizetype extraLetters = 0; ///< By how much the lengths differ.

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 trips over the 0 in the generated comparison.
    friend auto operator<=>(const NameDistance&, const NameDistance&) = default;
};

class NameMatcher
{
public:
    /// Only so much of a name is looked at.
    static constexpr int longestName = 200;

    explicit NameMatcher(const QString& typed);

    /// Whether what was typed has no letter or digit.
    [[nodiscard]] bool isEmpty() const { return m_typed.isEmpty(); }
    /// Empty unless the name is close.
    [[nodiscard]] std::optional<NameDistance> distanceTo(const QString& name) const;

private:
    QString m_typed;
};

} // namespace belay
