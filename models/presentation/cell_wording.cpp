#include "models/presentation/cell_wording.h"

#include "models/base/cell.h"
#include "models/base/text.h"
#include "models/presentation/outlook.h"

#include <QRegularExpression>

namespace belay {
namespace {

QString spelledOut(QChar character)
{
    return QString::asprintf("⟨U+%04X⟩", static_cast<unsigned>(character.unicode()));
}

bool couldPassForAnotherKind(const QString& text)
{
    static const QRegularExpression pattern(R"(^(|null|[-+]?(inf|[\d.]+(e[-+]?\d+)?)|(x'|["…]).*)$)",
                                            QRegularExpression::CaseInsensitiveOption);
    return pattern.match(text).hasMatch() || readsAsOutlook(text) || text.contains(u'→');
}

const char* bytesKey(const Json& cell)
{
    for (const char* key : {"blob", "text_bytes"}) {
        if (member(cell, key).is_string())
            return key;
    }
    return nullptr;
}

/// The digits of bytes, or the characters of text.
QString contentOf(const Json& cell)
{
    const char* key = bytesKey(cell);
    return stringIn(key ? member(cell, key) : cell);
}

QString countedAs(qint64 value, const QString& one, const QString& many)
{
    return (value == 1 ? one : many).arg(withCommas(value));
}

} // namespace

/// A single space between two words is left alone. Any other would go unnoticed, and so would an accent that is
/// stored apart from its letter.
QString CellWording::spelled(const QString& text)
{
    const bool decomposed = text != text.normalized(QString::NormalizationForm_C);
    const auto isWordAt = [&text](qsizetype at) { return at >= 0 && at < text.size() && !text[at].isSpace(); };
    QString shown;
    for (qsizetype at = 0; at < text.size(); ++at) {
        const QChar character = text[at];
        if (character == ' ')
            shown += isWordAt(at - 1) && isWordAt(at + 1) ? u' ' : u'␣';
        else if (character == '\n')
            shown += u'↵';
        else if (character.isSpace() || QStringView(u"␣↵⟨").contains(character) || (decomposed && character.isMark()))
            shown += spelledOut(character);
        else
            shown += character;
    }
    return revealInvisible(shown);
}

qsizetype CellWording::commonStart(const QString& left, const QString& right)
{
    const qsizetype common = std::ranges::mismatch(left, right).in1 - left.begin();
    return common > 0 && left[common - 1].isHighSurrogate() ? common - 1 : common;
}

QString CellWording::brief(const Json& cell, const Json& other)
{
    if (!cell.is_string() && !bytesKey(cell))
        return cellText(cell);
    constexpr qsizetype lead = 6;
    const QString content = contentOf(cell);
    const QString otherContent = contentOf(other);
    const qsizetype common = commonStart(content, otherContent);
    const bool skips = common > 2 * lead && content != otherContent;
    const qsizetype start = skips ? startOf(content, common - lead).size() : 0;
    const QString shown = spelled(shortened(content.mid(start, longestBrief + 1), longestBrief));
    const QString ellipsis = skips ? QString(u'…') : QString();
    if (!cell.is_string())
        return (cell.contains("blob") ? "x'" : "x'text ") + ellipsis + shown + '\'';
    return !skips && couldPassForAnotherKind(shown) ? '"' + shown + '"' : ellipsis + shown;
}

QString CellWording::whole(const Json& cell)
{
    if (cell.is_string())
        return spelled(stringIn(cell)).replace(u'↵', "↵\n");
    return bytesKey(cell) ? contentOf(cell) : cellText(cell);
}

QString CellWording::kind(const Json& cell)
{
    if (cell.is_null())
        return tr("No value");
    if (cell.is_string())
        return tr("Text, %1").arg(countedAs(stringIn(cell).toUcs4().size(), tr("%1 character"), tr("%1 characters")));
    if (!bytesKey(cell))
        return cell.is_number_integer() ? tr("Integer") : tr("Real number");
    const QString size = countedAs(contentOf(cell).size() / 2, tr("%1 byte"), tr("%1 bytes"));
    return cell.contains("blob") ? tr("Blob, %1").arg(size) : tr("Text that is not UTF-8, %1").arg(size);
}

QString CellWording::key(const Json& key)
{
    QStringList parts;
    for (const auto& [column, cell] : key.items())
        parts << revealInvisible(exactText(column)) + '=' + brief(cell);
    return parts.join(", ");
}

} // namespace belay
