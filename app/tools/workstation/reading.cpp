#include "app/tools/workstation/reading.h"

#include "app/tools/workstation/text_file.h"
#include "models/base/limits.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QSet>
#include <QStringTokenizer>

namespace belay {
namespace {

constexpr qsizetype largestFileRead = 16 * mebibyte;
constexpr qsizetype longestLineRead = 2'000;
constexpr qsizetype mostCharactersRead = 200'000;
constexpr auto longestSearch = std::chrono::seconds(10);

/// Counts the lines that it is offered, and keeps those in the window.
class WindowWriter
{
public:
    explicit WindowWriter(Window window) : m_window(window) { }

    [[nodiscard]] qint64 offered() const { return m_offered; }
    [[nodiscard]] bool hasMore() const { return m_offered >= m_window.first + m_kept; }

    void offer(const QString& label, QStringView line)
    {
        if (++m_offered < m_window.first || m_kept == m_window.lines || m_text.size() > mostCharactersRead)
            return;
        ++m_kept;
        m_text += label + startOf(line.left(longestLineRead + 1).toString(), longestLineRead);
        if (line.size() > longestLineRead)
            m_text += QString(" [cut: the line has %1]").arg(counted(line.size(), "character"));
        m_text += '\n';
    }

    /// `total` says how many there are in all.
    [[nodiscard]] ToolOutput output(const QString& total, const QStringList& files) const
    {
        if (m_kept == m_offered)
            return {m_text + '[' + total + ']', total, files};
        if (m_kept == 0)
            return {QString("[Nothing from %1 on: %2]").arg(m_window.first).arg(total), total, files};
        const qint64 next = m_window.first + m_kept;
        const QString part = QString("%1 to %2 of %3").arg(m_window.first).arg(next - 1).arg(total);
        return {m_text + '[' + part + (hasMore() ? QString(". Go on with start %1]").arg(next) : "]"), part, files};
    }

private:
    Window m_window;
    QString m_text;
    qint64 m_offered = 0;
    int m_kept = 0;
};

void forEachLine(const QByteArray& bytes, const std::function<void(qint64 number, QStringView line)>& visit)
{
    const QString text = QString::fromUtf8(plainText(bytes));
    if (text.isEmpty())
        return;
    qint64 number = 0;
    for (const QStringView line : qTokenize(QStringView(text).chopped(text.endsWith('\n') ? 1 : 0), u'\n'))
        visit(++number, line);
}

QFileInfoList entriesOf(const Place& place)
{
    return QDir(place.absolute)
        .entryInfoList(QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot, QDir::Name);
}

Result<Place> existingPlace(const Folder& folder, const QString& path)
{
    Result<Place> place = folder.locate(path);
    if (!place)
        return place;
    const QFileInfo info(place->absolute);
    if (!info.exists())
        return Error{ErrorCode::NotFound, inQuotes(path) + " does not exist."};
    if (!info.isReadable())
        return Error{ErrorCode::Unavailable, inQuotes(path) + " cannot be read: permission denied."};
    return place;
}

} // namespace

Result<ToolOutput> listFiles(const Folder& folder, const QString& path, Window window)
{
    const Result<Place> place = existingPlace(folder, path);
    if (!place)
        return place.error();
    if (!QFileInfo(place->absolute).isDir())
        return Error{ErrorCode::Invalid, inQuotes(path) + " is a file, not a folder."};

    WindowWriter writer(window);
    for (const QFileInfo& entry : entriesOf(*place)) {
        if (folder.isPrivate(entry.filePath()))
            continue;
        const QString name = revealInvisible(entry.fileName());
        if (entry.isSymbolicLink() && !folder.locate(entry.filePath()))
            writer.offer(name, u"\ta link that you cannot follow");
        else
            writer.offer(name, entry.isDir() ? QString("/") : '\t' + counted(entry.size(), "byte"));
    }
    return writer.output(counted(writer.offered(), "item"), {place->relative});
}

Result<ToolOutput> readFileWindow(const Folder& folder, const QString& path, Window window)
{
    const Result<Place> place = folder.locate(path);
    const Result<QByteArray> bytes = place ? readTextFile(*place, largestFileRead) : place.error();
    if (!bytes)
        return bytes.error();
    WindowWriter writer(window);
    forEachLine(*bytes, [&](qint64 number, QStringView line) { writer.offer(QString::number(number) + '\t', line); });
    return writer.output(counted(writer.offered(), "line"), {place->relative});
}

Result<ToolOutput> searchFiles(const Folder& folder, const QString& path, const QString& text, const QString& names,
                               Window window)
{
    const Result<Place> start = existingPlace(folder, path);
    if (!start)
        return start.error();

    WindowWriter writer(window);
    const QDeadlineTimer deadline(longestSearch);
    QSet<QString> seen; // Links may lead to one place twice, or round in a circle.
    qint64 skipped = 0;
    QStringList searched{start->relative};
    std::vector<Place> pending{*start};
    while (!pending.empty() && !writer.hasMore() && !deadline.hasExpired()) {
        const Place place = std::move(pending.back());
        pending.pop_back();
        if (seen.contains(place.absolute))
            continue;
        seen.insert(place.absolute);
        if (const QFileInfo info(place.absolute); info.isDir()) {
            const QFileInfoList entries = entriesOf(place);
            for (auto entry = entries.rbegin(); entry != entries.rend() && !deadline.hasExpired(); ++entry) {
                if (Result<Place> inner = folder.locate(entry->filePath()); inner && entry->fileName() != ".git")
                    pending.push_back(*std::move(inner));
            }
        } else if (names.isEmpty() || QDir::match(names, info.fileName())) {
            const Result<QByteArray> bytes = readTextFile(place, largestFileRead);
            skipped += bytes ? 0 : 1;
            if (bytes)
                searched << place.relative;
            forEachLine(bytes ? *bytes : QByteArray(), [&](qint64 number, QStringView line) {
                if (line.contains(text, Qt::CaseInsensitive))
                    writer.offer(revealInvisible(place.relative) + ':' + QString::number(number) + '\t', line);
            });
        }
    }

    ToolOutput output =
        writer.output((pending.empty() ? "" : "at least ") + counted(writer.offered(), "matching line"), searched);
    if (deadline.hasExpired())
        output.text += "\n[The search stopped at its limit of 10 s. Give a narrower path or names.]";
    if (skipped > 0)
        output.text +=
            QString("\n[Left out as binary, not UTF-8, too large or unreadable: %1]").arg(counted(skipped, "file"));
    return output;
}

} // namespace belay
