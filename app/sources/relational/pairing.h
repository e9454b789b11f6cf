#pragma once

#include "app/sources/relational/layout.h"

namespace belay::relational {

/// One row in two runs of a plan. Either is null if only the other run wrote it.
struct RowPair
{
    RowChange* earlier = nullptr;
    RowChange* later = nullptr;
};

/// Says which row of one run is which of another. An old row is known by its key. New rows, whose ids and times differ,
/// are known by whatever is the same in both runs, and after that by the order of their ids.
class Pairing
{
public:
    /// Both lists must outlive it.
    Pairing(const Layout& layout, RowChanges& earlier, RowChanges& later);

    [[nodiscard]] const std::vector<RowPair>& pairs() const { return m_pairs; }

    /// The table of the row that the column refers to, if in both runs that is the same row, made by the run itself.
    [[nodiscard]] QString newParentOf(const RowPair& pair, const QString& column) const;

private:
    struct NewRows
    {
        std::array<std::vector<RowChange*>, 2> runs;
        QStringList steady; ///< The columns that hold the same values in both runs.
    };
    using Parents = std::map<QString, QString>;

    void pairNewRows(const QString& table, NewRows& rows);
    [[nodiscard]] std::vector<QString> sortKeys(const Relation* table, const NewRows& rows) const;
    /// What is steady of the new row that `child` refers to.
    [[nodiscard]] std::optional<QString> parentOf(std::size_t run, const RowChange& child, const ForeignKey& key) const;

    const Layout& m_layout;
    std::map<QString, NewRows> m_newRows;
    mutable std::map<std::tuple<std::size_t, QString, QStringList>, Parents> m_parents;
    std::vector<RowPair> m_pairs;
};

} // namespace belay::relational
