#pragma once

#include "models/items/listed_model.h"
#include "models/items/row_edits.h"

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

    /// The cells of a type with a key can then be edited, until another type is browsed.
    void allowEdits(const ObjectType& type) { m_editable = type; }
    /// Those of the source that is being browsed, in any of its tables.
    RowEdits& edits() { return m_edits[m_query.source]; }
    void forgetEdits(const QString& source);
    /// Null if the row cannot be edited.
    [[nodiscard]] Json keyForEditing(int row) const;
    /// Null if the row is as it was.
    [[nodiscard]] const RowEdits::Edited* editsOf(int row) const;
    void toggleDeletion(int row);

    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    /// `Qt::EditRole` gives a value as it would be typed.
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void edited();

private:
    void announceEdits();
    void requestPage(Cursor after) override;
    void take(int first, ObjectPage page);

    BrowseObjects m_query;
    QStringList m_columns;
    QStringList m_filtered;
    Json m_labels = Json::object();
    ObjectType m_editable;
    std::map<QString, RowEdits> m_edits; ///< By source.
};

} // namespace belay
