#include "app/tools/hooks/patch_review.h"

#include "app/tools/workstation/text_file.h"
#include "models/base/limits.h"

#include <QDir>
#include <QRegularExpression>
#include <QSet>

namespace belay {
namespace {

constexpr qsizetype largestFilePatched = 16 * mebibyte;

struct PatchedFile
{
    QString fate; ///< Such as "Add File".
    QString path;
    QSet<QString> removedLines;
};

std::vector<PatchedFile> readPatch(const HookEvent& event)
{
    static const QRegularExpression heading(R"(\A\h*\*\*\* (\w+ File|Move to): (.+))");
    std::vector<PatchedFile> files;
    if (event.tool != "apply_patch")
        return files;
    std::size_t edited = 0;
    for (const QString& line : stringIn(member(event.input, "command")).replace("\r\n", "\n").split('\n')) {
        if (const QRegularExpressionMatch match = heading.match(line); match.hasMatch()) {
            if (match.captured(1) != "Move to")
                edited = files.size();
            files.push_back({match.captured(1), match.captured(2).trimmed()});
        } else if (line.startsWith('-') && !files.empty()) {
            files[edited].removedLines << line.sliced(1);
        }
    }
    return files;
}

bool lacksRemovedLine(const PatchedFile& file, const QString& path)
{
    const Result<QByteArray> text = readTextFile({path, path}, largestFilePatched);
    if (!text)
        return false;
    QSet<QString> missing = file.removedLines;
    for (const QString& line : QString::fromUtf8(plainText(*text)).split('\n'))
        missing.remove(line);
    return !missing.isEmpty();
}

} // namespace

QStringList filesOfPatch(const HookEvent& event)
{
    QStringList paths;
    std::ranges::transform(readPatch(event), std::back_inserter(paths), &PatchedFile::path);
    return paths;
}

QStringList surprisesOfPatch(const HookEvent& event)
{
    QStringList remarks;
    for (const PatchedFile& file : readPatch(event)) {
        const QString path = QDir(event.folder).filePath(file.path);
        if ((file.fate == "Add File" || file.fate == "Move to") && QFileInfo::exists(path)) {
            remarks << QString("%1 exists, and all that it holds would be replaced.").arg(file.path);
        } else if (!file.removedLines.isEmpty() && lacksRemovedLine(file, path)) {
            remarks << QString("%1 lacks a line that the patch removes. Codex would take one that differs from it in "
                               "indentation or punctuation.")
                           .arg(file.path);
        }
    }
    return remarks;
}

} // namespace belay
