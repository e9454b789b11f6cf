#include "app/server/pages/frame.h"

#include "models/base/text.h"
#include "models/presentation/team_wording.h"

namespace belay::page {
namespace {

constexpr auto phoneStyle = R"(
* { box-sizing: border-box }
body { max-width: 680px; padding: 0 16px 40px; font-size: 16px; overflow-wrap: anywhere }
header { display: flex; align-items: center; gap: 12px; min-height: 52px; margin-bottom: 16px; white-space: nowrap;
  border-bottom: 1px solid var(--line) }
header > * { overflow: hidden; text-overflow: ellipsis } header form { flex: none }
header a { flex: 1 0 25%; padding: 12px 0; font-weight: 600 }
h1 { margin: 8px 0; font-size: 22px; line-height: 1.25 }
h2 { margin: 24px 0 8px; color: var(--muted); font-size: 14px; font-weight: 600 }
h3 { margin: 0; font-size: 15px }
p { margin: 6px 0; white-space: pre-wrap }
section { margin: 12px 0; padding: 8px 14px; border: 1px solid var(--line); border-radius: 10px; overflow: hidden;
  background: var(--surface) } h2 + section { margin-top: 0 }
section.alert { border-left: 4px solid var(--attention) } section.refusal { border-left: 4px solid var(--danger) }
section.list { padding: 0 } .list > * { display: block; padding: 10px 14px; color: inherit }
.list > * + * { border-top: 1px solid var(--line) } .list p { margin: 2px 0 }
.muted { color: var(--muted); font-size: 14px; font-weight: normal } .strong { font-weight: 600 }
.busy { color: var(--accent) } .good, ins { color: var(--success) } .attention { color: var(--attention) }
.doubt { color: var(--unknown) } .bad, del { color: var(--danger) } ins, del { text-decoration: none }
.status { font-size: 14px; font-weight: 600 }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 2px 14px; margin: 4px 0; font-size: 15px }
dt { color: var(--muted) } dd { margin: 0; min-width: 0; white-space: pre-wrap; font-variant-numeric: tabular-nums }
dd i, dd small { color: var(--muted) }
blockquote { margin: 2px 0 8px; padding-left: 12px; border-left: 3px solid var(--line); white-space: pre-wrap }
pre { margin: 6px 0; white-space: pre-wrap } pre > * { display: block; padding-left: 2ch; text-indent: -2ch }
summary { padding: 10px 0; color: var(--accent); font-size: 15px; cursor: pointer } dd summary { padding: 4px 0 }
label { display: block; margin: 16px 0 6px; color: var(--muted); font-size: 14px }
textarea, input { display: block; width: 100%; padding: 10px 12px; border: 1px solid var(--muted); border-radius: 10px;
  background: var(--surface); color: inherit; font: inherit }
button, .button { display: block; width: 100%; min-height: 48px; margin-top: 12px; padding: 11px 12px; cursor: pointer;
  border: 1px solid var(--muted); border-radius: 10px; background: var(--surface); color: var(--text); font: inherit;
  font-weight: 600; text-align: center }
.filled { border-color: transparent; background: var(--accent); color: var(--surface) }
.filled.careful { background: var(--danger) } .pair { display: flex; gap: 12px }
header button { min-height: 44px; margin: 0; padding: 0; border: 0; background: none; color: var(--accent);
  font-size: 14px; font-weight: normal }
.alone { margin-top: 14vh } .code { user-select: all; font-size: 15px }
)";

} // namespace

QString framed(const QString& title, const QString& html, int seconds)
{
    return wholePage(htmlText(title) + " - Belay", phoneStyle, html,
                     seconds > 0 ? QString(R"(<meta http-equiv="refresh" content="%1">)").arg(seconds) : QString());
}

QString banner(const Visit& visit, const Actor& you)
{
    const QString leave = R"(<button id="sign-out">Sign out</button>)";
    return "<header>" + link(visit.inboxLink(), visit.workspace) + R"(<span class="muted">)" + htmlText(you.name)
        + "</span>" + (visit.guard.isEmpty() ? QString() : form(visit, visit.root + "logout", {}, leave)) + "</header>";
}

QString paragraph(const QString& text, const char* look)
{
    return text.isEmpty() ? text : QString(R"(<p class="%1">%2</p>)").arg(look, htmlLines(text));
}

QString note(const CardNote& line)
{
    if (line.text.isEmpty() || line.severity < Severity::Attention)
        return paragraph(line.text);
    return paragraph("▲ " + line.text, line.severity == Severity::Attention ? "attention" : "bad strong");
}

QString notes(const std::vector<CardNote>& lines)
{
    QString html;
    for (const CardNote& line : lines)
        html += note(line);
    return html;
}

QString section(const QString& heading, const QString& html, const char* look)
{
    if (html.isEmpty())
        return {};
    return (heading.isEmpty() ? heading : "<h2>" + htmlText(heading) + "</h2>")
        + QString(R"(<section class="%1">%2</section>)").arg(look, html);
}

QString folded(const QString& summary, const QString& html)
{
    return html.isEmpty() ? html : "<details><summary>" + htmlText(summary) + "</summary>" + html + "</details>";
}

QString link(const QString& address, const QString& text, const char* look)
{
    return QString(R"(<a class="%1" href="%2">%3</a>)").arg(look, htmlText(address), htmlText(text));
}

QString form(const Visit& visit, const QString& address, const http::Form& hidden, const QString& html)
{
    http::Form all = hidden;
    all["guard"] = visit.guard;
    QString fields;
    for (const auto& [name, value] : all)
        fields += QString(R"(<input type="hidden" name="%1" value="%2" hidden>)").arg(name, htmlText(value));
    return QString(R"(<form method="post" action="%1">%2%3</form>)").arg(htmlText(address), fields, html);
}

QString statusMark(const Action& action)
{
    constexpr std::array looks{"muted", "busy", "good", "attention", "doubt", "bad"};
    constexpr std::array shapes{"○", "◐", "✓", "◆", "?", "✕"};
    const CardStatus status = CardWording::status(action);
    const auto mood = static_cast<std::size_t>(status.mood);
    const QString needs = TeamWording::needs(action);
    return QString(R"(<span class="status %1">%2 %3</span>)")
        .arg(looks.at(mood), shapes.at(mood), htmlText(needs.isEmpty() ? status.label : needs));
}

QString span(Milliseconds time)
{
    const qint64 minutes = std::max<qint64>(1, std::chrono::round<std::chrono::minutes>(time).count());
    if (minutes < 60)
        return QString("%1 min").arg(minutes);
    const qint64 hours = (minutes + 30) / 60;
    return hours < 48 ? QString("%1 h").arg(hours) : counted(hours / 24, "day");
}

} // namespace belay::page
