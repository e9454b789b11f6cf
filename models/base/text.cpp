#include "models/base/text.h"

#include <QLocale>

#include <algorithm>

namespace belay {
namespace {

bool isInvisible(char32_t character)
{
    switch (QChar::category(character)) {
    case QChar::Other_Control:
    case QChar::Other_Format:
    case QChar::Separator_Line:
    case QChar::Separator_Paragraph:
        return true;
    default:
        break;
    }
    // Unicode's default-ignorable characters in other categories: fillers, joiners and variation selectors.
    const auto within = [character](char32_t first, char32_t last) { return character >= first && character <= last; };
    return character == 0x034F || character == 0x3164 || character == 0xFFA0 || within(0x115F, 0x1160)
        || within(0x17B4, 0x17B5) || within(0x180B, 0x180F) || within(0xFE00, 0xFE0E) || within(0xE0000, 0xE0FFF);
}

} // namespace

QString withCommas(qint64 number)
{
    return QLocale(QLocale::English).toString(number);
}

QString counted(qint64 count, const QString& noun)
{
    return withCommas(count) + ' ' + noun + (count == 1 ? "" : "s");
}

QString capitalised(const QString& text)
{
    return text.left(1).toUpper() + text.mid(1);
}

QString joinPresent(QStringList parts, const QString& separator)
{
    parts.removeAll(QString());
    return parts.join(separator);
}

bool isPrintableAscii(const QString& text)
{
    return std::ranges::all_of(text, [](QChar letter) { return letter >= u' ' && letter <= u'~'; });
}

QString startOf(const QString& text, qsizetype length)
{
    if (text.size() <= length)
        return text;
    return text.left(length > 0 && text[length - 1].isHighSurrogate() ? length - 1 : length);
}

QString shortened(const QString& text, qsizetype length)
{
    return text.size() <= length ? text : startOf(text, length - 1) + u'…';
}

QString revealInvisible(const QString& text, LineBreaks lineBreaks)
{
    QString shown;
    shown.reserve(text.size());
    for (const char32_t character : text.toUcs4()) {
        const bool isLayout = character == '\n' || character == '\t';
        if (!isInvisible(character) || (isLayout && lineBreaks == LineBreaks::Keep))
            shown += QStringView(QChar::fromUcs4(character));
        else
            shown += QString::asprintf("⟨U+%04X⟩", static_cast<unsigned>(character));
    }
    return shown;
}

} // namespace belay
