#pragma once

#include "models/items/found_model.h"

namespace belay {

/// The messages that a search of all transcripts finds.
class HitsModel : public FoundModel<SearchMessages, SearchHit>
{
    Q_OBJECT

public:
    explicit HitsModel(Connection& connection, QObject* parent = nullptr);

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
};

} // namespace belay
