#pragma once

#include "models/items/hits_model.h"
#include "views/common/dialog.h"
#include "views/common/filter_field.h"

#include <QListView>

namespace belay {

/// Searches every transcript. The arrow keys move through the hits while the field keeps the focus.
class SearchDialog : public Dialog
{
    Q_OBJECT

public:
    SearchDialog(Connection& connection, const QString& text, QWidget* parent);

    [[nodiscard]] QString text() const { return m_text->value(); }

signals:
    void chosen(const belay::SearchHit& hit);

private:
    void search();
    void choose(const QModelIndex& index);
    void keyPressEvent(QKeyEvent* event) override;

    HitsModel* m_model;
    FilterField* m_text = new FilterField("searchText", tr("Words, or a phrase in double quotes"));
    QListView* m_list = new QListView;
    QWidget* m_invitation;
};

} // namespace belay
