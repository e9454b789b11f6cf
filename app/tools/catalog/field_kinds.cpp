#include "app/tools/catalog/field_kinds.h"

#include <QRegularExpression>

namespace belay {
namespace {

QRegularExpression typeWords(const char* words)
{
    return QRegularExpression(words, QRegularExpression::CaseInsensitiveOption);
}

bool isScalarOf(const Field& field, const QRegularExpression& words)
{
    return field.enumLabels.isEmpty() && !field.type.endsWith("[]") && field.type.contains(words);
}

} // namespace

bool holdsText(const Field& field)
{
    static const QRegularExpression words = typeWords("CHAR|TEXT|CLOB|STRING");
    return field.type.isEmpty() || isScalarOf(field, words);
}

bool holdsTimes(const Field& field)
{
    static const QRegularExpression words = typeWords(R"(DATE\b|DATETIME|TIMESTAMP)");
    return isScalarOf(field, words);
}

bool holdsIntegers(const Field& field)
{
    static const QRegularExpression words = typeWords(R"(\b(TINY|SMALL|MEDIUM|BIG)?INT(EGER|\d)?\b)");
    return isScalarOf(field, words);
}

bool holdsPlainNumbers(const Field& field)
{
    static const QRegularExpression words = typeWords(R"(\b(REAL|FLOAT|DOUBLE|NUMBER)\b)");
    return holdsIntegers(field) || isScalarOf(field, words);
}

bool holdsTruths(const Field& field)
{
    static const QRegularExpression words = typeWords(R"(\bBOOL(EAN)?\b)");
    return isScalarOf(field, words);
}

} // namespace belay
