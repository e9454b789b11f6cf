#pragma once

#include <QString>

#include <vector>

namespace belay {

struct SqlToken
{
    enum class Kind { Space, Keyword, Name, String, Number, Parameter, Comment, Symbol };

    Kind kind = Kind::Space;
    QString text;
};

/// For showing, and never for deciding: it knows no dialect. Joined, the tokens are the text again. Where dialects
/// disagree on the end of a comment it takes the earliest, so that nothing that runs looks like one.
std::vector<SqlToken> sqlTokensOf(const QString& sql);

} // namespace belay
