#include "app/tools/hooks/edit_preview.h"

#include "app/tools/workstation/text_file.h"
#include "models/presentation/file_change.h"

#include <QDir>

namespace belay {
namespace {

constexpr char16_t byteOrderCharacter = u'\uFEFF';

Error cannotForesee(const QString& why)
{
    return {ErrorCode::Invalid, why};
}

QString withStraightQuotes(QString text)
{
    return text.replace(u'‘', u'\'').replace(u'’', u'\'').replace(u'“', u'"').replace(u'”', u'"');
}

/// Curls each kind of quote that the replaced text has curled.
QString withQuotesOf(const QString& replaced, const QString& text)
{
    const bool singles = replaced.contains(u'‘') || replaced.contains(u'’');
    const bool doubles = replaced.contains(u'“') || replaced.contains(u'”');
    QString curled = text;
    for (qsizetype at = 0; at < text.size(); ++at) {
        const bool opens = at == 0 || QStringView(u" \t\n\r([{—–").contains(text[at - 1]);
        if (singles && text[at] == '\'')
            curled[at] = opens ? u'‘' : u'’';
        else if (doubles && text[at] == '"')
            curled[at] = opens ? u'“' : u'”';
    }
    return curled;
}

/// `text` has no byte order mark. An edit sees its lines as ending in LF, and writes them back as they were.
Result<QString> replaceIn(const QString& text, QString oldText, QString newText, bool everywhere)
{
    const QString plain = QString(text).replace("\r\n", "\n");
    const bool prefersCrLf = text.count("\r\n") * 2 > text.count('\n');
    if (oldText.isEmpty() && plain.trimmed().isEmpty())
        return prefersCrLf ? newText.replace("\r\n", "\n").replace("\n", "\r\n") : newText;
    if (!plain.contains(oldText)) {
        const qsizetype loosely = withStraightQuotes(plain).indexOf(withStraightQuotes(oldText));
        if (loosely < 0)
            return cannotForesee("The file does not hold old_string.");
        oldText = plain.mid(loosely, oldText.size());
        newText = withQuotesOf(oldText, newText);
    }
    if (oldText.isEmpty() || (!everywhere && plain.indexOf(oldText, plain.indexOf(oldText) + oldText.size()) >= 0))
        return cannotForesee("The file holds old_string more than once.");
    if (newText.isEmpty() && !oldText.endsWith('\n') && plain.contains(oldText + '\n'))
        oldText += '\n';

    std::vector<qsizetype> places; // In `text`, of each character of `plain` and of its end.
    for (qsizetype at = 0; at <= text.size(); at += QStringView(text).mid(at).startsWith(u"\r\n") ? 2 : 1)
        places.push_back(at);
    const QString withCrLf = QString(newText).replace("\r\n", "\n").replace("\n", "\r\n");
    QString edited;
    qsizetype done = 0;
    for (qsizetype at = plain.indexOf(oldText); at >= 0; at = plain.indexOf(oldText, at + oldText.size())) {
        const qsizetype start = places[static_cast<std::size_t>(at)];
        const qsizetype end = places[static_cast<std::size_t>(at + oldText.size())];
        const qsizetype lineEnd = text.indexOf('\n', end);
        // A last line with no ending goes by the one before it.
        const qsizetype from = lineEnd >= 0 ? start : std::max<qsizetype>(text.first(start).lastIndexOf('\n') - 1, 0);
        const QStringView lines = QStringView(text).mid(from, lineEnd < 0 ? -1 : lineEnd + 1 - from);
        const qsizetype crLfs = lines.count(u"\r\n");
        if (crLfs > 0 && (!prefersCrLf || crLfs < lines.count(u'\n')))
            return cannotForesee("The file mixes line endings, and those of the edited lines may change.");
        edited += text.sliced(done, start - done) + (crLfs > 0 ? withCrLf : newText);
        done = end;
        if (edited.size() > largestFileChanged)
            break;
    }
    return QString(edited + text.sliced(done));
}

Result<QByteArray> afterCall(const HookEvent& event, const QByteArray& before)
{
    const bool isWrite = event.tool == "Write";
    const Json& given = member(event.input, isWrite ? "content" : "new_string");
    const Json& replaced = member(event.input, "old_string");
    if (!given.is_string() || !(isWrite || replaced.is_string()))
        return cannotForesee("Its arguments are incomplete.");
    const QString text = exactText(before);
    const bool isMarked = text.startsWith(byteOrderCharacter);
    Result<QString> after = isWrite ? stringIn(given)
                                    : replaceIn(text.mid(isMarked ? 1 : 0), stringIn(replaced), stringIn(given),
                                                member(event.input, "replace_all") == true);
    if (!after)
        return after.error();
    if (isMarked && !after->startsWith(byteOrderCharacter))
        after->prepend(QChar(byteOrderCharacter));
    return after->toUtf8();
}

QString editedPath(const HookEvent& event)
{
    return QDir::cleanPath(QDir(event.folder).absoluteFilePath(stringIn(member(event.input, "file_path"))));
}

/// A patch is for display: it has spaces for tabs.
bool patchLeadsTo(const Json& patch, const QByteArray& before, const QByteArray& after)
{
    const auto linesOf = [](const QByteArray& text) {
        return text.isEmpty() ? QByteArrayList() : text.chopped(text.endsWith('\n') ? 1 : 0).split('\n');
    };
    const QByteArrayList lines = linesOf(after);
    qsizetype count = linesOf(before).size();
    for (const Json& hunk : patch) {
        const Json& start = member(hunk, "newStart");
        qsizetype at = start.is_number_unsigned() ? start.get<qsizetype>() - 1 : 0;
        for (const Json& entry : member(hunk, "lines")) {
            const QByteArray line = stringIn(entry).toUtf8();
            count += line.startsWith('+') ? 1 : line.startsWith('-') ? -1 : 0;
            if ((line.startsWith('+') || line.startsWith(' '))
                && line.mid(1).simplified() != lines.value(at++).simplified())
                return false;
        }
    }
    return !patch.empty() && count == lines.size();
}

} // namespace

bool editsFile(const HookEvent& event)
{
    return (event.tool == "Write" || event.tool == "Edit") && !stringIn(member(event.input, "file_path")).isEmpty();
}

Result<RowChange> previewEdit(const HookEvent& event)
{
    const QString path = editedPath(event);
    const Result<QByteArray> now = readTextFile({path, path}, largestFileChanged);
    if (!now && now.error().code != ErrorCode::NotFound)
        return now.error();
    const std::optional<QByteArray> before = now ? std::optional(*now) : std::nullopt;
    const Result<QByteArray> after = afterCall(event, before.value_or(QByteArray()));
    if (!after)
        return after.error();
    if (*after == before)
        return cannotForesee("The file already holds that text.");
    if (after->size() > largestFileChanged)
        return cannotForesee("The file would be larger than 256 KiB.");
    return fileChange(path, before, *after);
}

bool differsFromPreview(const HookEvent& event)
{
    const Json& original = member(event.response, "originalFile");
    if (!editsFile(event) || (event.tool == "Edit" && !original.is_string()))
        return false;
    const QString path = editedPath(event);
    const QByteArray before = plainText(stringIn(original).toUtf8());
    const Result<QByteArray> expected = afterCall(event, before);
    const Result<QByteArray> now = readTextFile({path, path}, largestFileChanged);
    if (!expected || !now || expected->size() > largestFileChanged || plainText(*now) == plainText(*expected))
        return false;
    // Another hook, such as a formatter, may have had the file since.
    return event.tool == "Write"
        ? member(event.response, "content").is_string()
            && plainText(stringIn(member(event.response, "content")).toUtf8()) != plainText(*expected)
        : !patchLeadsTo(member(event.response, "structuredPatch"), before, plainText(*expected));
}

} // namespace belay
