#include "app/sources/relational/moments.h"
#include "app/sources/relational/tokens.h"
#include "models/base/text.h"
#include "models/presentation/action_from_edit.h"
#include "models/presentation/geometry.h"
#include "models/presentation/json_difference.h"
#include "models/presentation/sql_layout.h"
#include "tests/fuzz/targets/targets.h"

namespace belay::test {
namespace {

QStringList tokensWithoutSpaces(const QString& sql)
{
    QStringList texts;
    for (const SqlToken& token : sqlTokensOf(sql)) {
        if (token.kind != SqlToken::Kind::Space)
            texts << token.text;
    }
    return texts;
}

/// It counts as accepted if a card can show it with nothing spelled out.
bool fuzzSql(const QByteArray& bytes)
{
    const QString sql = QString::fromUtf8(bytes);
    for (const relational::Lexicon lexicon : {relational::Lexicon::Sqlite, relational::Lexicon::Postgres}) {
        qsizetype end = 0;
        for (const relational::Token& token : relational::tokenize(sql, lexicon)) {
            require(token.start >= end && token.end > token.start, "Tokens overlap.");
            end = token.end;
        }
    }
    require(actionFromEdit({.action = "edit_rows", .params = {{"sql", sql}}}).is_object(), "An edit gives no action.");

    QString joined;
    for (const SqlToken& token : sqlTokensOf(sql))
        joined += token.text;
    require(joined == sql, "The tokens are not the text.");
    const QString laidOut = laidOutSql(sql);
    require(revealInvisible(laidOut, LineBreaks::Keep) == laidOut, "A card hides a character.");
    const QStringList tokens = tokensWithoutSpaces(sql);
    if (std::ranges::any_of(tokens, [](const QString& token) { return revealInvisible(token) != token; }))
        return false;
    require(tokensWithoutSpaces(laidOut) == tokens, "A card shows other SQL than would run.");
    return true;
}

bool fuzzGeometry(const QByteArray& bytes)
{
    const QString digits = QString::fromLatin1(bytes.toHex());
    const std::optional<QString> text = wellKnownText(digits);
    require(text == wellKnownText({{"blob", digits}}), "A blob and its digits read differently.");
    if (!text)
        return false;
    require(text->count('(') == text->count(')'), "A geometry is left open.");
    require(text->size() <= 64 * bytes.size(), "A geometry's text outgrows its bytes.");
    return true;
}

/// Two cells, one a line, as a card compares them.
bool fuzzCells(const QByteArray& bytes)
{
    const QString text = QString::fromUtf8(bytes);
    const QString first = text.section('\n', 0, 0);
    const std::optional<relational::Moment> moment = relational::momentIn(first);
    require(!moment || moment->precision > 0, "A time has no precision.");
    const std::optional<Json> before = documentIn(first);
    const std::optional<Json> after = documentIn(text.section('\n', 1, 1));
    if (!before || !after)
        return moment.has_value();
    require(*before == *after || !leafChanges(*before, *after).empty(), "A card misses a change in a document.");
    return true;
}

} // namespace

FuzzTargets cardTargets()
{
    return {{"sql", fuzzSql}, {"geometry", fuzzGeometry}, {"cells", fuzzCells}};
}

} // namespace belay::test
