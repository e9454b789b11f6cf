#include "app/engine/store/postgres/dialect.h"

#include "app/engine/store/postgres/layout.h"
#include "app/engine/store/sql/schema.h"

#include <QRegularExpression>

namespace belay::store {
namespace {

struct Rewrite
{
    QRegularExpression sqlite;
    QString postgres;
};

/// In their order. Text is compared byte by byte, and only ASCII has a case, as in SQLite.
const std::vector<Rewrite>& rewrites()
{
    const auto rewrite = [](const char* sqlite, const char* postgres) {
        return Rewrite{QRegularExpression(sqlite), postgres};
    };
    static const std::vector<Rewrite> all{
        rewrite(R"(--.*| INDEXED BY \w+| WITHOUT ROWID)", ""),
        rewrite(R"(\binstr\()", "strpos("),
        rewrite(R"(\bCROSS JOIN\b)", "JOIN"),
        rewrite(R"(([\w.]+) = (\?\d*) COLLATE NOCASE)", R"(lower(\1) = lower(\2))"),
        rewrite(R"(\blower\((\?\d*)\))", R"(lower(\1 COLLATE "C"))"),
        rewrite(R"((json_extract\([^()]*\)) IS TRUE)", R"((\1 = 'true') IS TRUE)"),
        rewrite(R"(\bINTEGER\b)", "BIGINT"),
        rewrite(R"(\bTEXT (NOT NULL|PRIMARY KEY)( COLLATE NOCASE)?)", R"(TEXT COLLATE "C" \1)"),
        rewrite(R"(\bINDEX (\w+)\s+ON\b)", R"(INDEX belay_store_\1 ON)"),
        rewrite(R"(\bON changes \(table_name\))", "ON changes (lower(table_name))"),
        rewrite(R"((\brow_key TEXT [^,]*,))", R"(\1 rowid BIGINT GENERATED ALWAYS AS IDENTITY UNIQUE,)"),
        rewrite(R"(hex\(randomblob\(16\)\))", "gen_random_uuid()::text")};
    return all;
}

/// PostgreSQL reads nothing out of JSON that has a \u0000 anywhere, so it is given what `withoutNul` would make of it.
QString jsonIn(const QString& column)
{
    return "replace(replace(replace(" + column
        + R"(, E'\\\\', E'\\u005c'), E'\\u0001', E'\\u00011'), E'\\u0000', E'\\u00010')::json)";
}

QString replaced(const QString& text, const QRegularExpression& pattern,
                 const std::function<QString(const QRegularExpressionMatch&)>& with)
{
    QString result;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
        result += text.mid(copied, match.capturedStart() - copied) + with(match);
        copied = match.capturedEnd();
    }
    return result + text.mid(copied);
}

} // namespace

QByteArray inPostgresWords(const std::string& sql, const QString& schema)
{
    static const QRegularExpression jsonCall(R"(json_(extract|each)\(([\w.]+), '\$\.([\w.]+)'\))");
    static const QRegularExpression token(R"('[^']*'|\?\d*|\w+)");
    static const QStringList tables = tableNames() + ownTableNames();

    QString text = QString::fromStdString(sql);
    for (const Rewrite& rewrite : rewrites())
        text.replace(rewrite.sqlite, rewrite.postgres);
    text = replaced(text, jsonCall, [](const QRegularExpressionMatch& call) {
        return QString(call.captured(1) == "each" ? "json_array_elements_text(%1 #> '{%2}')"
                                                  : R"(((%1 #>> '{%2}') COLLATE "C"))")
            .arg(jsonIn(call.captured(2)), call.captured(3).replace('.', ','));
    });
    int highest = 0;
    text = replaced(text, token, [&](const QRegularExpressionMatch& match) -> QString {
        const QString word = match.captured();
        if (!word.startsWith('?'))
            return tables.contains(word) ? schema + '.' + tablePrefix.toString() + word : word;
        const int number = word.size() > 1 ? word.mid(1).toInt() : highest + 1;
        highest = std::max(highest, number);
        return '$' + QString::number(number);
    });
    return text.toUtf8();
}

QByteArray withoutNul(QByteArray text)
{
    if (text.contains('\0') || text.contains('\1'))
        text.replace('\1', "\0011").replace('\0', "\0010");
    return text;
}

QByteArray withNul(QByteArray text)
{
    text.replace("\0010", QByteArrayView("", 1)).replace("\0011", "\1");
    return text;
}

} // namespace belay::store
