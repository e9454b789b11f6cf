#pragma once

/// A value cut into the parts that can vary by themselves, so that a document is compared leaf by leaf and a text by
/// the part that differs.

#include "app/sources/relational/moments.h"

namespace belay::relational {

struct Piece
{
    QString text;
    bool isWord = false; ///< A time, a number, a word or a token, and not what stands between those.
    std::optional<Moment> moment;
};

/// A card stores the numbers of pieces, so the way to cut must stay as it is.
std::vector<Piece> piecesOf(const Json& cell);

/// The numbers that differ between two words that are otherwise alike, such as "B-9" and "B-10". Empty if they are not.
std::vector<std::pair<QString, QString>> differingNumbers(const QString& left, const QString& right);

/// Whether the two look like draws of one generator of UUIDs, salts or keys, and not like amounts or words.
bool areRandomTokens(const QString& left, const QString& right);

} // namespace belay::relational
