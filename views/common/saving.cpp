#include "views/common/saving.h"

#include "models/base/private_file.h"
#include "views/common/dialog.h"

#include <QFileDialog>
#include <QRegularExpression>

namespace belay {

void saveAs(QWidget* parent, const QString& title, const QString& suffix, const QByteArray& content)
{
    // A model may have written the title, so it must not choose the folder.
    static const QRegularExpression between(R"([^\p{L}\p{N}]+)");
    const QString name = title.left(60).toLower().split(between, Qt::SkipEmptyParts).join('-');
    auto* chooser = new QFileDialog(parent, Dialog::tr("Export"));
    chooser->setObjectName("exportChooser");
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setNameFilter(QString("%1 (*.%2)").arg(suffix.toUpper(), suffix));
    chooser->setDefaultSuffix(suffix);
    chooser->selectFile((name.isEmpty() ? "export" : name) + '.' + suffix);
    QObject::connect(chooser, &QFileDialog::fileSelected, parent, [parent, content](const QString& path) {
        PrivateFile file(path);
        if (file.open(QIODevice::WriteOnly) && file.write(content) == content.size() && file.commit())
            return;
        auto* dialog = new Dialog("exportFailure", Dialog::tr("Nothing was exported"), parent);
        dialog->refuse(Dialog::tr("Cannot write %1: %2. Choose another place.").arg(path, file.errorString()));
        dialog->open();
    });
    chooser->open();
}

} // namespace belay
