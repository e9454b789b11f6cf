#include "app/config/config_syntax.h"

#include "models/base/text.h"

#include <set>
#include <sstream>

namespace belay {
namespace {

constexpr std::size_t maxConfigDepth = 64;
constexpr QByteArrayView byteOrderMark = "\xEF\xBB\xBF";

/// The offset of the first byte from `offset` on that is no blank and in no comment.
qsizetype skipBlanks(const QByteArray& text, qsizetype offset)
{
    while (offset < text.size()) {
        const QByteArrayView rest = QByteArrayView(text).sliced(offset);
        if (offset == 0 && rest.startsWith(byteOrderMark)) {
            offset += byteOrderMark.size();
        } else if (rest.startsWith("//")) {
            while (offset < text.size() && text[offset] != '\n' && text[offset] != '\r')
                ++offset;
        } else if (rest.startsWith("/*") && rest.indexOf("*/", 2) >= 0) {
            offset += rest.indexOf("*/", 2) + 2;
        } else if (QByteArrayView(" \t\r\n").contains(rest.front())) {
            ++offset;
        } else {
            break;
        }
    }
    return offset;
}

/// Builds the tree from the parser's events. The parser gives no positions, so they come from how far it has read.
class TreeBuilder : public Json::json_sax_t
{
public:
    explicit TreeBuilder(const QByteArray& text) : m_text(text), m_input(text.toStdString()) { }

    ConfigText build()
    {
        Json::sax_parse(m_input, this, Json::input_format_t::json, true, true);
        return std::move(m_root);
    }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
    bool string(string_t& value) override { return add(value); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
    bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override
    {
        m_key = QString::fromStdString(name);
        m_keyOffset = takeToken();
        if (!m_open.back().keys.insert(m_key).second) {
            throw JsonFault{m_keyOffset,
                            QString("The key \"%1\" appears twice here. Merge the two, or remove one.")
                                .arg(revealInvisible(shortened(m_key, 80)))};
        }
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& failure) override
    {
        const QString detail = QString::fromUtf8(failure.what()).section("; last read", 0, 0);
        if (detail.contains("invalid string"))
            throw faultInString(static_cast<qsizetype>(position) - 1, detail);
        throw faultBetweenValues(detail);
    }

private:
    struct Container
    {
        Json* value;
        JsonLayout* layout;
        std::set<QString> keys;
    };

    [[nodiscard]] qsizetype nextToken() const
    {
        const qsizetype offset = skipBlanks(m_text, m_tokenEnd);
        const bool isSeparator = offset < m_text.size() && (m_text[offset] == ',' || m_text[offset] == ':');
        return isSeparator ? skipBlanks(m_text, offset + 1) : offset;
    }

    /// Where the token that was just read began.
    qsizetype takeToken()
    {
        const qsizetype start = nextToken();
        m_tokenEnd = m_input.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
        return start;
    }

    /// The next place in the open object or list.
    Container place(Json value)
    {
        Container placed{&m_root.value, &m_root.layout, {}};
        if (!m_open.empty()) {
            Json& parent = *m_open.back().value;
            placed.value = parent.is_object() ? &parent[m_key.toStdString()] : &parent.emplace_back();
            placed.layout = &m_open.back().layout->children.emplace_back();
        }
        *placed.value = std::move(value);
        *placed.layout = {std::exchange(m_key, {}), std::exchange(m_keyOffset, 0), takeToken()};
        return placed;
    }

    bool add(Json value)
    {
        // The parser reads one byte past a number to see that it has ended.
        if (place(std::move(value)).value->is_number() && !m_input.eof())
            --m_tokenEnd;
        return true;
    }

    bool open(Json empty)
    {
        m_open.push_back(place(std::move(empty)));
        if (m_open.size() > maxConfigDepth) {
            throw JsonFault(m_open.back().layout->offset,
                            QString("This is nested deeper than the limit of %1.").arg(maxConfigDepth));
        }
        return true;
    }

    bool close()
    {
        takeToken();
        m_open.pop_back();
        return true;
    }

    static JsonFault faultInString(qsizetype offset, const QString& detail)
    {
        if (detail.contains("UTF-8"))
            return {offset, "This text is not UTF-8. Save the file as UTF-8."};
        if (detail.contains("backslash") || detail.contains("'\\u'"))
            return {offset, R"(A backslash in a string must be doubled, as in "C:\\data". A path may use / instead.)"};
        if (detail.contains("closing quote") || detail.contains("(LF)") || detail.contains("(CR)"))
            return {offset, R"(The string has no closing straight quote (") on its line. Write a line break as \n.)"};
        if (detail.contains("control character"))
            return {offset, R"(A string cannot hold a tab or another control character. Write a tab as \t.)"};
        return {offset, "Not valid JSON: " + detail.section(" - ", 1) + '.'};
    }

    [[nodiscard]] JsonFault faultBetweenValues(const QString& detail) const
    {
        const qsizetype separator = skipBlanks(m_text, m_tokenEnd);
        const qsizetype offset = nextToken();
        if (offset == m_text.size() && m_open.empty() && m_tokenEnd == 0)
            return {0, "The file is empty. The smallest configuration is {}."};
        if (offset == m_text.size() && !m_open.empty())
            return {m_open.back().layout->offset, "The file ends before this bracket is closed."};

        const QString found = QString::fromUtf8(m_text.mid(offset, 8));
        const QChar first = found.isEmpty() ? QChar() : found.front();
        const bool afterComma = offset != separator && m_text[separator] == ',';
        if (afterComma && (first == '}' || first == ']'))
            return {separator, QString("A trailing comma: remove it, since nothing follows before the %1.").arg(first)};
        if (QStringView(u"“”„‘’«»").contains(first))
            return {offset, QString("%1 is a typographic (smart) quote. Use straight quotes: \".").arg(first)};
        if (first == '\'')
            return {offset, "Strings need double quotes, not single ones."};
        if (first == '#')
            return {offset, "A comment starts with //, not with #."};
        if (found.startsWith("/*"))
            return {offset, "This comment is never closed with */."};
        if (first.isSpace() || revealInvisible(first) != first) {
            return {offset,
                    QString::asprintf("An invisible character, U+%04X, stands here. Replace it with a plain space.",
                                      static_cast<unsigned>(first.unicode()))};
        }
        return {offset, expectation(detail, offset != separator)};
    }

    [[nodiscard]] QString expectation(const QString& detail, bool afterSeparator) const
    {
        if (detail.contains("invalid number") || detail.contains("number overflow"))
            return "Expected a number such as 10 or 0.5.";
        if (m_open.empty())
            return m_tokenEnd == 0 ? "Expected a JSON object, which starts with {." : "Expected the end of the file.";
        const Json& parent = *m_open.back().value;
        if (m_keyOffset != 0 && detail.contains("object separator"))
            return "Expected a colon after the key.";
        if (m_keyOffset == 0 && !afterSeparator && !parent.empty())
            return QString("Expected a comma before this, or a closing %1.").arg(parent.is_object() ? '}' : ']');
        if (m_keyOffset == 0 && parent.is_object())
            return "Expected a key in double quotes.";
        return "Expected a value: a string in double quotes, a number, true, false, null, a list or an object.";
    }

    const QByteArray& m_text;
    std::istringstream m_input;
    ConfigText m_root;
    std::vector<Container> m_open;
    qsizetype m_tokenEnd = 0;
    QString m_key;
    qsizetype m_keyOffset = 0; ///< 0 unless a key waits for its value.
};

} // namespace

ConfigText parseConfigText(const QByteArray& text)
{
    // The parser would take a NUL for the end of the text and ignore the rest.
    if (text.contains('\0'))
        throw JsonFault{0, "The file holds NUL bytes, as one saved as UTF-16 does. Save it as UTF-8."};
    return TreeBuilder(text).build();
}

QString placeOf(const QByteArray& text, qsizetype offset)
{
    const QString before = QString::fromUtf8(text.left(offset)).remove(QChar::ByteOrderMark);
    const QString line = before.mid(before.lastIndexOf('\n') + 1);
    return QString("%1:%2").arg(before.count('\n') + 1).arg(line.toUcs4().size() + 1);
}

} // namespace belay
