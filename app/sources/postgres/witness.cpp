#include "app/sources/postgres/witness.h"

namespace belay::postgres {

Witness::Witness(Connection& connection) : m_connection(connection)
{
    // Of the functions that run a query which is given as text, this is the one that keeps its caller's snapshot.
    connection.run("DECLARE belay_witness NO SCROLL CURSOR FOR "
                   "SELECT query_to_xml(current_setting('belay.question'), false, true, '')::text "
                   "FROM (SELECT generate_series(1, 2147483647)) endless");
}

QStringList Witness::texts(const QString& query)
{
    m_connection.rows("SELECT set_config('belay.question', $1, true) IS NULL", Json::array({query}));
    // A value may hold characters that XML forbids and a parser would refuse. PostgreSQL escapes only these four.
    QStringList texts = stringIn(m_connection.value("FETCH belay_witness")).split("<v>").mid(1);
    for (QString& text : texts) {
        text.truncate(text.indexOf("</v>"));
        text.replace("&lt;", "<").replace("&gt;", ">").replace("&#x0d;", "\r").replace("&amp;", "&");
    }
    return texts;
}

void Witness::dismiss()
{
    m_connection.run("CLOSE belay_witness");
}

} // namespace belay::postgres
