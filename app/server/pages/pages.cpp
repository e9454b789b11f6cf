#include "app/server/pages/pages.h"

#include "app/platform/remote/wire.h"
#include "app/server/pages/html.h"
#include "app/server/rest/open_api.h"
#include "app/server/rest/routes.h"
#include "models/base/text.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/tower_text.h"

#include <QRegularExpression>

namespace belay {
namespace {

constexpr auto pageStyle = R"(
body { max-width: 1120px; padding: 24px; display: flex; gap: 32px; align-items: flex-start }
nav { flex: none; width: 250px; position: sticky; top: 24px; max-height: calc(100vh - 48px); overflow-y: auto;
  font-size: 13px }
nav a { display: block; padding: 1px 0; color: var(--text) }
nav b { display: block; margin: 12px 0 4px; color: var(--muted) }
main { flex: 1; min-width: 0 }
@media (max-width: 800px) { nav { display: none } }
a:hover { text-decoration: underline }
h1 { margin: 0 } h2 { margin: 32px 0 12px } h3 { margin: 0; font-size: 15px } p { margin: 8px 0 }
pre, section { margin: 12px 0; padding: 12px 16px; background: var(--surface); border: 1px solid var(--line);
  border-radius: 6px; overflow-x: auto }
h3 code { font-size: 15px }
table { width: 100%; margin-top: 8px; border-collapse: collapse }
th { color: var(--muted); font-size: 13px; text-align: left; white-space: nowrap }
th, td { padding: 4px 12px 4px 0; vertical-align: baseline; overflow-wrap: anywhere }
td { border-top: 1px solid var(--line) }
td:first-child { width: 150px } td:nth-child(2):nth-last-child(2) { width: 34% }
.muted { color: var(--muted); font-size: 13px; font-weight: normal } h3 .muted { float: right }
.tower, .tower ul { margin: 0; padding: 0; list-style: none; overflow-wrap: anywhere } .tower ul { padding-left: 24px }
.tower span { margin-right: 4px } .glyph { display: inline-block; width: 16px; text-align: center }
.running { color: var(--accent) } .waiting { color: var(--attention) } .directing { color: var(--unknown) }
.idle { color: var(--muted) } .done { color: var(--success) } .failed { color: var(--danger) }
.GET { color: var(--accent) } .POST { color: var(--success) } .DELETE, .problem { color: var(--danger) }
)";

constexpr auto docsIntroduction = R"html(
<p>Agents and programs can only <em>propose</em> a change. An operator sees the exact rows and approves; then it runs
once, and is audited. The same description is in <a href="openapi.json">openapi.json</a>.</p>
<pre>curl -H "Authorization: Bearer $TOKEN" "http://127.0.0.1:8008/actions?status=proposed"
curl -X POST "http://127.0.0.1:8008/$TOKEN/actions/$ID/approve"</pre>
<ul>
<li>A token goes in <code>Authorization: Bearer</code> or first in the path. None or a wrong one is 401, and the wrong
role is 403.</li>
<li>An error is <code>{"error": {"code", "message"}}</code>. An unknown key or a bad value is 400, and is named.</li>
<li>A list comes in pages: pass its <code>next</code>, which is null on the last page, as <code>?after=</code>.</li>
<li>A request sent again with the same <code>Idempotency-Key</code> header takes effect once.</li>
<li>Bodies are JSON, of at most 4 MiB and 64 levels. Times are UTC, in ISO 8601.</li>
</ul>
)html";

QString htmlCode(const QString& text)
{
    return "<code>" + htmlText(text) + "</code>";
}

/// For the route table's own sentences, which mark code with backticks.
QString htmlProse(const QString& text)
{
    static const QRegularExpression code("`([^`]+)`");
    return htmlText(text).replace(code, R"(<code>\1</code>)");
}

QString htmlTable(const QStringList& headings, const QList<QStringList>& rows)
{
    if (rows.isEmpty())
        return {};
    QString html = "<table><tr><th>" + headings.join("</th><th>") + "</th></tr>";
    for (const QStringList& cells : rows)
        html += "<tr><td>" + cells.join("</td><td>") + "</td></tr>";
    return html + "</table>";
}

/// A schema in a few words.
QString typeInWords(const Json& schema)
{
    const QString name = stringIn(member(schema, schema.contains("$ref") ? "$ref" : "title")).section('/', -1);
    if (!name.isEmpty())
        return QString(R"(<a href="#%1">%1</a>)").arg(name);
    if (schema.contains("items"))
        return "list of " + typeInWords(schema["items"]);

    QStringList words;
    if (schema.contains("properties")) {
        for (const auto& property : schema["properties"].items()) {
            const QString inner = typeInWords(property.value());
            words << htmlCode(QString::fromStdString(property.key())) + (inner.contains("<a") ? ": " + inner : "");
        }
        return '{' + words.join(", ") + '}';
    }
    for (const Json& value : member(schema, "enum"))
        words << htmlCode(stringIn(value));
    if (!words.isEmpty())
        return words.join(" | ");
    for (const Json& type : member(schema, "type"))
        words << (type == "string" && schema.contains("format") ? "time" : stringIn(type));
    return words.join(" or ");
}

QString routeSection(const Route& route)
{
    QList<QStringList> parameters;
    for (const RouteParameter& parameter : route.parameters) {
        parameters << QStringList{
            htmlCode(parameter.name) + (parameter.required ? R"( <span class="muted">required</span>)" : ""),
            typeInWords(route.schemaOfArgument(parameter.name)), htmlProse(parameter.description)};
    }
    QList<QStringList> replies;
    for (const RouteReply& reply : route.replies) {
        replies << QStringList{
            htmlCode(QString::number(reply.status)),
            typeInWords(reply.status >= 400 && reply.schema.is_null() ? Json{{"title", "Failure"}} : reply.schema),
            htmlProse(reply.description)};
    }
    return QString(R"(<section id="%1"><h3><span class="muted">%2</span><code class="%3">%3</code> %4</h3>)"
                   "<p><b>%5.</b> %6</p>%7%8</section>")
        .arg(route.id(), route.permission ? route.roles().join(", ") : "no token needed",
             QString::fromLatin1(route.method), htmlCode(route.path), htmlText(route.summary),
             htmlProse(route.description), htmlTable({route.takesBody() ? "Body" : "Query", "", ""}, parameters),
             htmlTable({"Reply", "", ""}, replies));
}

QString recordSection(const QString& name, const Json& schema)
{
    QList<QStringList> rows;
    for (const auto& property : member(schema, "properties").items()) {
        rows << QStringList{htmlCode(QString::fromStdString(property.key())),
                            typeInWords(property.value()) + R"( <span class="muted">)"
                                + htmlProse(stringIn(member(property.value(), "description"))) + "</span>"};
    }
    return QString(R"(<section id="%1"><h3>%1</h3>%2</section>)").arg(name, htmlTable({"Key", "Type"}, rows));
}

QString towerList(const std::vector<TowerRow>& rows, const QString& opening = R"(<ul class="tower">)")
{
    QString html;
    for (const TowerRow& row : rows) {
        html += QString(R"(<li><span class="glyph %1">%2</span> <span class="glyph muted" title="%3">%4</span> )"
                        R"(<span>%5</span> <span class="%1">%6</span> <span class="muted">%7</span>%8</li>)")
                    .arg(nameOf(row.state), glyphOf(row.state), roleInWords(row.role), markOf(row.role),
                         htmlText(row.name), stateWord(row), htmlText(noteOf(row)), towerList(row.children, "<ul>"));
    }
    return html.isEmpty() ? html : opening + html + "</ul>";
}

QString towerSections(const Tower& tower)
{
    return QString(
               R"(<h2>Tower <span class="%1">%2 %1</span></h2>)"
               R"(<p class="muted">%3. This page only reads, and reloads every 5 seconds.</p><section>%4</section>%5)")
        .arg(nameOf(tower.state), glyphOf(tower.state), towerPurpose,
             tower.work.empty() ? emptyTowerText : towerList(tower.work),
             tower.others.empty() ? "" : "<h2>Other towers</h2><section>" + towerList(tower.others) + "</section>");
}

} // namespace

QString docsPage()
{
    QString contents;
    QString body = QString(R"(<h1>Belay API <span class="muted">%1</span></h1>)").arg(wire::productVersion());
    body += docsIntroduction;
    QString current;
    const auto enterGroup = [&](const QString& group) {
        if (std::exchange(current, group) == group)
            return;
        contents += "<b>" + group + "</b>";
        body += "<h2>" + group + "</h2>";
    };
    for (const Route& route : routes()) {
        enterGroup(route.group);
        contents += QString(R"(<a href="#%1">%2</a>)").arg(route.id(), htmlText(route.summary));
        body += routeSection(route);
    }
    enterGroup("Records");
    const Json records = openApiDocument()["components"]["schemas"];
    for (const auto& record : records.items()) {
        const QString name = QString::fromStdString(record.key());
        contents += QString(R"(<a href="#%1">%1</a>)").arg(name);
        body += recordSection(name, record.value());
    }
    return wholePage("Belay API", pageStyle, QString("<nav>%1</nav><main>%2</main>").arg(contents, body));
}

QString homePage(const WorkspaceInfo& workspace, const Page<Action>& waiting, const std::optional<Tower>& tower)
{
    QString body = QString(R"(<h1>%1</h1><p class="muted">Belay %2. You are %3, with the role %4. %5 at work.</p>)")
                       .arg(htmlText(workspace.name), wire::productVersion(), htmlText(workspace.you.name),
                            nameOf(workspace.you.role), counted(workspace.overview.workingSessions, "session"));
    for (const QString& trouble : {workspace.overview.problem, workspace.overview.warning}) {
        if (!trouble.isEmpty())
            body += R"(<section class="problem">)" + htmlText(trouble) + "</section>";
    }
    if (tower)
        body += towerSections(*tower);

    QList<QStringList> rows;
    for (const Action& action : waiting.items)
        rows << QStringList{htmlCode(action.id.text), htmlText(action.action), htmlText(action.summary),
                            htmlText(action.requestedBy),
                            htmlText(CardWording::authors(action.proposedBy, action.editedBy))};
    body += "<h2>Waiting for a decision</h2><section>"
        + (rows.isEmpty() ? "Nothing."
                          : htmlTable({"Proposal", "Action", "Changes", "Requested by", "Proposed by"}, rows))
        + (waiting.next ? R"(<p class="muted">These are the oldest. There are more.</p>)" : "") + "</section>";

    body +=
        "<h2>Work with it</h2><p>This page's address is your link. It holds your token, so keep it to yourself.</p>"
        "<pre>belay-desktop --attach LINK\nbelay actions list --attach LINK</pre>"
        R"(<p>To decide in this browser, open the <a href="inbox">inbox</a>. Programs use the <a href="docs">REST API</a>.</p>)";
    const QString state = tower ? QString("%1 %2 - ").arg(glyphOf(tower->state), nameOf(tower->state)) : QString();
    return wholePage(state + htmlText(workspace.name) + " - Belay", pageStyle, "<main>" + body + "</main>",
                     R"(<meta http-equiv="refresh" content="5">)");
}

} // namespace belay
