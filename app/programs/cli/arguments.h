#pragma once

#include "app/programs/cli/verb.h"
#include "models/base/result.h"

#include <QMap>

#include <optional>

namespace belay {

/// A command line, checked against the verb that it names.
struct Arguments
{
    const Verb* verb = nullptr; ///< Null when it only asks for the version or for help on several verbs.
    QString topic;              ///< The verb or group that it names, as far as it names one.
    QStringList operands;
    QMap<QString, QStringList> options; ///< By long name. A flag has no value.
    std::optional<Error> mistake;       ///< `options` still tells whether to report it as JSON.

    [[nodiscard]] bool has(const QString& option) const { return options.contains(option); }
    [[nodiscard]] QString value(const QString& option) const { return values(option).value(0); }
    [[nodiscard]] QStringList values(const QString& option) const { return options.value(option); }
    /// The items of a value such as "a, b".
    [[nodiscard]] QStringList list(const QString& option) const;
};

/// `words` starts with the program's name. The result points into `verbs`.
Arguments parseArguments(const QStringList& words, const Verbs& verbs);

/// The options that a verb takes without listing them.
std::vector<Option> commonOptions(bool attaches);

} // namespace belay
