#include "views/setup/database_dialog.h"

#include "views/common/button.h"
#include "views/common/layout.h"

#include <QFileDialog>

namespace belay {

DatabaseDialog::DatabaseDialog(const Places& places, QWidget* parent)
    : Dialog("databaseDialog", tr("Open a database"), parent)
{
    addText(tr("Agents read it where it is. Nothing is written to it until you have seen the rows and approved."));
    auto* choose = new QAction(tr("Browse…"), this);
    choose->setObjectName("browseDatabase");
    m_location->setObjectName("databaseLocation");
    m_location->setAccessibleName(tr("Database"));
    m_location->setPlaceholderText(tr("~/shop.db, or postgresql://user@host/shop"));
    m_location->setTextMargins(space::xs, 0, space::xs, 0);
    addField(tr("A SQLite file, or a PostgreSQL URL"),
             boxed(row({Grow{m_location}, new Button(choose, Button::Outlined)})));
    auto* password = new QLineEdit;
    password->setObjectName("databasePassword");
    password->setEchoMode(QLineEdit::Password);
    password->setPlaceholderText(tr("Only for a server that asks for one"));
    password->setTextMargins(space::xs, 0, space::xs, 0);
    addField(tr("Password"), password);
    m_edits->setObjectName("databaseEdits");
    m_edits->setText(tr("Let agents propose changes to its rows"));
    body()->addSpacing(space::xs);
    body()->addWidget(m_edits);
    m_location->setFocus();

    connect(choose, &QAction::triggered, this, &DatabaseDialog::browse);
    connect(addConfirmation(tr("Open")), &QAction::triggered, this, [this, password, open = places.openDatabase] {
        if (m_location->text().trimmed().isEmpty())
            return refuse(tr("Name a file, or browse for one."));
        QString location = m_location->text().trimmed();
        if (!password->text().isEmpty() && location.contains("://"))
            location +=
                (location.contains('?') ? "&password=" : "?password=") + QUrl::toPercentEncoding(password->text());
        setBusy();
        open({location, m_edits->isChecked()}, this,
             [this](const Result<>& opened) { opened ? accept() : refuse(opened.error().message); });
    });
}

void DatabaseDialog::browse()
{
    auto* chooser = new QFileDialog(this, tr("Choose a SQLite file"));
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setFileMode(QFileDialog::ExistingFile);
    chooser->setNameFilters({tr("SQLite databases (*.db *.sqlite *.sqlite3 *.db3)"), tr("All files (*)")});
    connect(chooser, &QFileDialog::fileSelected, this, [this](const QString& path) {
        m_location->setText(path);
        m_location->setFocus();
    });
    chooser->open();
}

} // namespace belay
