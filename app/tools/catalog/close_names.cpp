#include "app/tools/catalog/close_names.h"

#include <QStringTokenizer>

#include <algorithm>
#include <array>
#include <numeric>

namespace belay {
namespace {

constexpr qsizetype longestWord = 31;
constexpr qsizetype lettersPerMistake = 4;

/// For the letters that Unicode does not take apart into a plain one and a mark.
const char16_t* plainSpellingOf(QChar letter)
{
    constexpr std::array<std::pair<char16_t, const char16_t*>, 9> spellings{{{u'ß', u"ss"},
                                                                             {u'æ', u"ae"},
                                                                             {u'œ', u"oe"},
                                                                             {u'þ', u"th"},
                                                                             {u'ø', u"o"},
                                                                             {u'ł', u"l"},
                                                                             {u'đ', u"d"},
                                                                             {u'ð', u"d"},
                                                                             {u'ı', u"i"}}};
    for (const auto& [special, plain] : spellings) {
        if (letter == special)
            return plain;
    }
    return nullptr;
}

/// The fewest insertions, deletions, substitutions and swaps that make `word` begin at one of the text's words.
int mistakesInFinding(QStringView word, QStringView text)
{
    if (text.contains(word))
        return 0;
    word = word.left(longestWord);
    const auto last = static_cast<std::size_t>(word.size());
    std::array<std::array<int, longestWord + 1>, 3> columns{};
    std::iota(columns[0].begin(), columns[0].end(), 0);
    const QChar* wanted = word.data();
    const QChar* letters = text.data();
    int fewest = columns[0][last];
    for (std::size_t at = 1; at <= static_cast<std::size_t>(text.size()); ++at) {
        int* current = columns[at % 3].data();
        const int* previous = columns[(at - 1) % 3].data();
        const int* older = columns[(at + 1) % 3].data();
        const QChar letter = letters[at - 1];
        current[0] = letter == u' ' ? 0 : previous[0] + 1;
        for (std::size_t i = 1; i <= last; ++i) {
            current[i] = std::min(std::min(previous[i], current[i - 1]) + 1,
                                  previous[i - 1] + (wanted[i - 1] == letter ? 0 : 1));
            if (i > 1 && at > 1 && wanted[i - 2] == letter && wanted[i - 1] == letters[at - 2])
                current[i] = std::min(current[i], older[i - 2] + 1);
        }
        fewest = std::min(fewest, current[last]);
    }
    return fewest;
}

/// Of finding each of the words in the text. Empty if there are too many.
std::optional<int> mistakesInFindingAll(QStringView words, QStringView text)
{
    int total = 0;
    for (const QStringView word : words.tokenize(u' ')) {
        const int mistakes = mistakesInFinding(word, text);
        total += mistakes;
        if (mistakes > std::min<qsizetype>(word.size() / 3, 3) || total > words.size() / lettersPerMistake)
            return std::nullopt;
    }
    return total;
}

} // namespace

QString plainWords(const QString& text)
{
    const bool isAscii = std::ranges::all_of(text, [](QChar letter) { return letter.unicode() < 0x80; });
    const QString parts = (isAscii ? text : text.normalized(QString::NormalizationForm_KD)).toCaseFolded();
    QString plain;
    plain.reserve(parts.size());
    for (const QChar letter : parts) {
        if (const char16_t* spelling = isAscii ? nullptr : plainSpellingOf(letter))
            plain += QStringView(spelling);
        else if (letter.isLetterOrNumber() || letter.isSurrogate())
            plain += letter;
        else if (!letter.isMark() && letter != u'\'' && letter != u'’')
            plain += ' ';
    }
    return std::move(plain).simplified();
}

NameMatcher::NameMatcher(const QString& typed) : m_typed(plainWords(typed.left(longestName))) { }

std::optional<NameDistance> NameMatcher::distanceTo(const QString& name) const
{
    const QString plain = plainWords(name.left(longestName));
    if (plain.isEmpty() || m_typed.isEmpty())
        return std::nullopt;
    std::optional<int> mistakes = mistakesInFindingAll(m_typed, plain);
    // People also type more than the name, such as "Acme Corporation" for "Acme".
    const bool mayBePart = plain.size() >= lettersPerMistake && plain.size() < m_typed.size();
    if (!mistakes && mayBePart && QString(' ' + m_typed).contains(' ' + plain))
        mistakes = static_cast<int>(std::min<qsizetype>(m_typed.size() - plain.size(), 3));
    if (!mistakes)
        return std::nullopt;
    NameDistance distance{.mistakes = *mistakes, .extraLetters = std::abs(plain.size() - m_typed.size())};
    const QStringList words = plain.split(' ');
    for (const QStringView word : QStringView(m_typed).tokenize(u' '))
        distance.partWords += words.contains(word) ? 0 : 1;
    return distance;
}

} // namespace belay
