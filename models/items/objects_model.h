#pragma once

#include "models/items/listed_model.h"

namespace belay {

/// The rows of one table or view. The source filters and sorts them, and a refresh changes them in place.
class ObjectsModel : public ListedModel<std::vector<Json>>
{
    Q_OBJECT

public:
    explicit ObjectsModel(Connection& connection, QObject* parent = nullptr);

    /// A query without a type empties it.
    void browse(const BrowseObjects& query);
    [[nodiscard]] const BrowseObjects& query() const { return m_query; }
    [[nodiscard]] const QStringList& columns() const { return m_columns; }
    /// The tables of which row-level security may have left out rows.
    [[nodiscard]] const QStringList& filtered() const { return m_filtered; }

    [[nodiscard]] const Json& cell(const QModelIndex& index) const;
    /// The row's cells in `fields`, under the names in `as`. Null if one is NULL or only an excerpt, which no other
    /// row can be found by.
    [[nodiscard]] Json cellsOf(int row, const QStringList& fields, const QStringList& as) const;

    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    /// `Qt::EditRole` gives a value as it would be typed.
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void requestPage(Cursor after) override;
    void take(int first, ObjectPage page);

    BrowseObjects m_query;
    QStringList m_columns;
    QStringList m_filtered;
};

} // namespace belay
