#pragma once

#include "models/base/json.h"

#include <QCoreApplication>

namespace belay {

/// Writes database values so that two that differ never look the same.
class CellWording
{
    Q_DECLARE_TR_FUNCTIONS(CellWording)

public:
    static constexpr qsizetype longestBrief = 200;

    /// With a mark for every character and every space that would go unnoticed.
    static QString spelled(const QString& text);
    /// One line. Text is in quotes wherever it could pass for something else, such as NULL or a number. If it
    /// begins as `other` does, it starts just before the place where they differ.
    static QString brief(const Json& cell, const Json& other = {});
    /// All of it, on as many lines as it has.
    static QString whole(const Json& cell);
    /// Such as "Text, 1,204 characters".
    static QString kind(const Json& cell);
    /// Such as "depot=DEP-1, supply=water".
    static QString key(const Json& key);

    /// How many UTF-16 units two texts have in common at the start.
    static qsizetype commonStart(const QString& left, const QString& right);
};

} // namespace belay
