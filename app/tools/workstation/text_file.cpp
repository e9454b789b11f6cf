#include "app/tools/workstation/text_file.h"

#include "models/base/name_lookup.h"
#include "models/base/text.h"

#include <QFile>
#include <QFileInfo>

namespace belay {
namespace {

constexpr QByteArrayView byteOrderMark("\xEF\xBB\xBF");

QByteArray withEndingsOf(const QByteArray& original, const QByteArray& text)
{
    if (!original.contains('\n'))
        return text;
    QByteArray plain = QByteArray(text).replace("\r\n", "\n");
    return original.count("\r\n") * 2 > original.count('\n') ? plain.replace("\n", "\r\n") : plain;
}

/// Where the byte at `offset` of `plainText(original)` is in `original`, counting a CR with the LF after it.
qsizetype offsetIn(const QByteArray& original, qsizetype offset)
{
    qsizetype at = original.startsWith(byteOrderMark) ? byteOrderMark.size() : 0;
    for (; offset > 0; --offset)
        at += QByteArrayView(original).sliced(at).startsWith("\r\n") ? 2 : 1;
    return at;
}

} // namespace

Result<QByteArray> readTextFile(const Place& place, qsizetype limit)
{
    const auto refusal = [&place](ErrorCode code, const QString& cause) {
        return Error{code, inQuotes(place.relative) + ' ' + cause + '.'};
    };
    const QFileInfo info(place.absolute);
    if (!info.exists())
        return refusal(ErrorCode::NotFound, "does not exist");
    // Opening a pipe would wait for ever.
    if (!info.isFile())
        return refusal(ErrorCode::Invalid, info.isDir() ? "is a folder" : "is not a regular file");
    const Error tooLarge = refusal(ErrorCode::LimitExceeded, "is larger than the limit of " + counted(limit, "byte"));
    if (info.size() > limit)
        return tooLarge;

    QFile file(place.absolute);
    const QByteArray bytes = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    if (file.error() != QFile::NoError)
        return refusal(ErrorCode::Unavailable, "cannot be read: " + file.errorString());
    if (bytes.startsWith("\xFF\xFE") || bytes.startsWith("\xFE\xFF"))
        return refusal(ErrorCode::Invalid, "is UTF-16 text, and only UTF-8 is supported");
    if (bytes.contains('\0'))
        return refusal(ErrorCode::Invalid, "is a binary file");
    if (!bytes.isValidUtf8())
        return refusal(ErrorCode::Invalid, "is not UTF-8 text");
    return bytes;
}

QByteArray plainText(QByteArray bytes)
{
    if (bytes.startsWith(byteOrderMark))
        bytes.remove(0, byteOrderMark.size());
    return bytes.replace("\r\n", "\n");
}

QByteArray inStyleOf(const QByteArray& original, const QByteArray& text)
{
    QByteArray styled = withEndingsOf(original, text);
    if (original.startsWith(byteOrderMark) && !styled.startsWith(byteOrderMark))
        styled.prepend(byteOrderMark);
    return styled;
}

Result<QByteArray> replaceOnce(const QByteArray& original, const QByteArray& oldText, const QByteArray& newText)
{
    const QByteArray plain = plainText(original);
    const QByteArray wanted = plainText(oldText);
    const qsizetype first = wanted.isEmpty() ? -1 : plain.indexOf(wanted);
    if (first < 0)
        return Error{ErrorCode::Invalid, "The file does not hold old_text. Read it again, and copy the text exactly."};
    if (plain.indexOf(wanted, first + 1) >= 0)
        return Error{ErrorCode::Invalid, "The file holds old_text more than once. Give more of the lines around it."};
    return QByteArray(original.first(offsetIn(original, first)) + withEndingsOf(original, newText)
                      + original.sliced(offsetIn(original, first + wanted.size())));
}

} // namespace belay
