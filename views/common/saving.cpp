#include "views/common/saving.h"

#include "models/base/private_file.h"
#include "views/common/dialog.h"

#include <QFileDialog>
#include <QRegularExpression>

namespace belay {

void askWhereToSave(QWidget* parent, const QString& title, const QString& name, const std::vector<FileKind>& kinds,
                    const std::function<void(const QString& path)>& chosen)
{
    QStringList filters;
    for (const FileKind& kind : kinds)
        filters << QString("%1 (*.%2)").arg(kind.caption, kind.suffix);
    auto* chooser = new QFileDialog(parent, title);
    chooser->setObjectName("exportChooser");
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setNameFilters(filters);
    chooser->setDefaultSuffix(kinds.front().suffix);
    chooser->selectFile(name);
    QObject::connect(chooser, &QFileDialog::filterSelected, chooser, [chooser, kinds, filters](const QString& filter) {
        if (const qsizetype place = filters.indexOf(filter); place >= 0)
            chooser->setDefaultSuffix(kinds[static_cast<std::size_t>(place)].suffix);
    });
    QObject::connect(chooser, &QFileDialog::fileSelected, parent, chosen);
    chooser->open();
}

void saveAs(QWidget* parent, const QString& title, const QString& suffix, const QByteArray& content)
{
    // A model may have written the title, so it must not choose the folder.
    static const QRegularExpression between(R"([^\p{L}\p{N}]+)");
    const QString name = title.left(60).toLower().split(between, Qt::SkipEmptyParts).join('-');
    const auto write = [parent, content](const QString& path) {
        PrivateFile file(path);
        if (file.open(QIODevice::WriteOnly) && file.write(content) == content.size() && file.commit())
            return;
        auto* dialog = new Dialog("exportFailure", Dialog::tr("Nothing was exported"), parent);
        dialog->refuse(Dialog::tr("Cannot write %1: %2. Choose another place.").arg(path, file.errorString()));
        dialog->open();
    };
    askWhereToSave(parent, Dialog::tr("Export"), (name.isEmpty() ? "export" : name) + '.' + suffix,
                   {{suffix.toUpper(), suffix}}, write);
}

} // namespace belay
