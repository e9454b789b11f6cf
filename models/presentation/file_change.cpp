#include "models/presentation/file_change.h"

#include "models/base/text.h"
#include "models/presentation/text_diff.h"

namespace belay {

RowChange fileChange(const QString& path, const std::optional<QByteArray>& before,
                     const std::optional<QByteArray>& after)
{
    const auto side = [](const std::optional<QByteArray>& text) {
        return text ? Json{{"text", text->toStdString()}} : Json();
    };
    return {.table = "file",
            .op = !before ? RowOperation::Insert
                : after   ? RowOperation::Update
                          : RowOperation::Delete,
            .key = {{"path", path}},
            .before = side(before),
            .after = side(after),
            .columns = {"text"}};
}

QString filePathOf(const RowChange& change)
{
    return stringIn(member(change.key, "path"));
}

std::string_view fileTextIn(const Json& side)
{
    const Json& text = member(side, "text");
    return text.is_string() ? std::string_view(text.get_ref<const std::string&>()) : std::string_view();
}

QString summarizeFileChange(const RowChange& change, const QString& folder)
{
    const TextDiff diff = diffText(fileTextIn(change.before), fileTextIn(change.after), 0);
    QString path = filePathOf(change);
    if (!folder.isEmpty() && path.startsWith(folder + '/'))
        path.remove(0, folder.size() + 1);
    if (change.op == RowOperation::Insert)
        return QString("%1 created with %2").arg(path, counted(diff.added, "line"));
    if (change.op == RowOperation::Delete)
        return QString("%1 deleted with its %2").arg(path, counted(diff.removed, "line"));
    return QString("%1: %2 added, %3 removed").arg(path, counted(diff.added, "line"), QString::number(diff.removed));
}

} // namespace belay
