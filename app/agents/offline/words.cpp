#include "app/agents/offline/words.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::offline {
namespace {

QString folded(const QString& name)
{
    QString text = name.normalized(QString::NormalizationForm_C).toCaseFolded();
    text.removeIf([](QChar letter) { return letter.isSpace() || letter == '_' || letter == '-' || letter == ':'; });
    return text;
}

bool isPluralOf(const QString& plural, const QString& singular)
{
    return plural == singular + 's' || plural == singular + "es"
        || (singular.endsWith('y') && plural == singular.chopped(1) + "ies");
}

QString withoutCourtesies(const QString& prompt)
{
    static const QRegularExpression start(R"(^(?:(?:please|kindly|(?:can|could|would) you)[\s,]+)+)",
                                          QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression end(R"((?:[,.?]?\s(?:please|thanks|thank you))?\s?[.?!]*$)",
                                        QRegularExpression::CaseInsensitiveOption);
    return prompt.trimmed().remove(start).remove(end);
}

} // namespace

Words::Words(const QString& prompt) : m_text(withoutCourtesies(prompt))
{
    // A comma between digits belongs to its number, and an apostrophe inside a word opens no quotation.
    static const QRegularExpression token(QString(R"re((?|"([^"]*)"|“([^”]*)”|`([^`]*)`|['‘](.*?)['’](?![^\s,]))re"
                                                  R"re()|[<>!=]=|<>|[<>=,]|(?:[^\s,<>=!]|!(?!=)|(?<=\d),(?=\d))+)re"),
                                          QRegularExpression::UseUnicodePropertiesOption);
    for (const QRegularExpressionMatch& match : token.globalMatch(m_text)) {
        const bool quoted = match.capturedStart(1) >= 0;
        m_tokens.append({{match.captured(quoted ? 1 : 0), quoted}, match.capturedStart(), match.capturedEnd()});
    }
}

QString Words::rest() const
{
    return typed(m_next, m_tokens.size());
}

QString Words::since(const Words& earlier) const
{
    return typed(earlier.m_next, m_next);
}

Words Words::oneBack() const
{
    Words earlier = *this;
    earlier.m_next = std::max<qsizetype>(m_next - 1, 0);
    return earlier;
}

Word Words::take()
{
    return atEnd() ? Word{} : m_tokens.at(m_next++).word;
}

bool Words::accept(const char* phrases)
{
    for (const QString& phrase : QString(phrases).split('|')) {
        Words ahead = *this;
        const auto comesNext = [&ahead](const QString& expected) {
            const Word word = ahead.take();
            return !word.quoted && word.text.compare(expected, Qt::CaseInsensitive) == 0;
        };
        if (std::ranges::all_of(phrase.split(' '), comesNext)) {
            m_next = ahead.m_next;
            return true;
        }
    }
    return false;
}

std::vector<qsizetype> Words::acceptName(const QStringList& names, Inflection inflection)
{
    constexpr qsizetype longestName = 8;
    for (qsizetype end = std::min(m_next + longestName, m_tokens.size()); end > m_next; --end) {
        const QString text = end == m_next + 1 ? m_tokens.at(m_next).word.text : typed(m_next, end);
        // The sign in "balance -5" or "balance - 5" is no part of a name.
        if (end > m_next + 1 && m_tokens.at(end - 1).word.text.startsWith('-'))
            continue;
        if (std::vector<qsizetype> matches = matchesOf(text, names, inflection); !matches.empty()) {
            m_next = end;
            return matches;
        }
    }
    return {};
}

QString Words::typed(qsizetype first, qsizetype end) const
{
    if (first >= end)
        return {};
    const qsizetype start = m_tokens.at(first).start;
    return m_text.mid(start, m_tokens.at(end - 1).end - start);
}

std::vector<qsizetype> matchesOf(const QString& text, const QStringList& names, Inflection inflection)
{
    const QString wanted = folded(text);
    std::array<std::vector<qsizetype>, 3> byQuality;
    for (qsizetype i = 0; i < names.size() && !wanted.isEmpty(); ++i) {
        const QString name = folded(names[i]);
        if (names[i] == text)
            byQuality[0].push_back(i);
        else if (name == wanted)
            byQuality[1].push_back(i);
        else if (inflection == Inflection::Any && (isPluralOf(name, wanted) || isPluralOf(wanted, name)))
            byQuality[2].push_back(i);
    }
    for (const auto& matches : byQuality) {
        if (!matches.empty())
            return matches;
    }
    return {};
}

std::optional<Json> numberIn(const QString& text)
{
    static const QRegularExpression number(R"(^[+-]?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(\.\d+)?$)");
    // One to some, and a thousand to others.
    static const QRegularExpression doubtful(R"(^[+-]?[1-9]\d{0,2}\.000$)");
    const QRegularExpressionMatch match = number.match(text);
    if (!match.hasMatch() || doubtful.match(text).hasMatch())
        return std::nullopt;
    const QString digits = QString(text).remove(',');
    bool fits = false;
    const Json value = match.captured(1).isEmpty() ? Json(digits.toLongLong(&fits)) : Json(digits.toDouble(&fits));
    return fits ? std::make_optional(value) : std::nullopt;
}

QDate dateIn(const QString& text)
{
    return QDate::fromString(text, "yyyy-MM-dd");
}

std::optional<bool> truthIn(const QString& text)
{
    const qsizetype index = QStringList{"true", "yes", "false", "no"}.indexOf(text.toLower());
    return index < 0 ? std::nullopt : std::make_optional(index < 2);
}

} // namespace belay::offline
