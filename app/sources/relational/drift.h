#pragma once

#include "app/sources/relational/pairing.h"
#include "app/sources/relational/pieces.h"

namespace belay::relational {

/// One run of a plan.
struct Trial
{
    Preview preview;
    Circumstances circumstances;
};

/// Decides whether the values that two runs of a plan wrote differ only as they may: in times that have moved with the
/// clock, in ids that each run was given, and in random tokens.
class Drift
{
public:
    /// The ids of an approved preview are not kept, so against one only the later run's are checked.
    enum class Earlier { Trial, Approved };

    Drift(const Layout& layout, Trial& earlier, Trial& later, Earlier kind);

    [[nodiscard]] const std::vector<RowPair>& pairs() const { return m_pairing.pairs(); }

    struct Variation
    {
        std::set<int> parts; ///< The pieces that vary. With none, the values come to the same.
        bool isWhole = false;
        bool hasToken = false;
        QString newParent;
    };

    /// How the values written to the column differ. Empty if they differ in any other way.
    [[nodiscard]] std::optional<Variation> variationIn(const RowPair& pair, const QString& column) const;

private:
    using Ids = std::map<QString, std::set<QString>>;

    [[nodiscard]] bool areNewIds(const QString& left, const QString& right) const;
    [[nodiscard]] bool areMovedTimes(const std::optional<Moment>& left, const std::optional<Moment>& right) const;
    [[nodiscard]] bool explains(const Piece& left, const Piece& right, Variation& variation) const;

    const Layout& m_layout;
    const Circumstances& m_earlier;
    const Circumstances& m_later;
    Earlier m_kind;
    Pairing m_pairing;
    std::array<Ids, 2> m_ids; ///< Of the new rows of each run, by table and column.
    /// What others changed between the runs, as the old and the new value, with the columns. A log may copy these.
    std::map<std::pair<QString, QString>, QStringList> m_othersChanges;
};

} // namespace belay::relational
