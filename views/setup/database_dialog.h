#pragma once

#include "views/common/dialog.h"
#include "views/setup/places.h"

#include <QCheckBox>
#include <QLineEdit>

namespace belay {

/// Asks which database to open, and whether agents may propose edits to it.
class DatabaseDialog : public Dialog
{
    Q_OBJECT

public:
    DatabaseDialog(const Places& places, QWidget* parent);

private:
    void browse();

    QLineEdit* m_location = new QLineEdit;
    QCheckBox* m_edits = new QCheckBox;
};

} // namespace belay
