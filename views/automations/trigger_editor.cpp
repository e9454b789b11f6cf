#include "views/automations/trigger_editor.h"

#include "models/base/schedule.h"
#include "models/items/wording.h"
#include "views/automations/step_editor.h"
#include "views/common/layout.h"

#include <cmath>

namespace belay {

TriggerEditor::TriggerEditor(const Json& definition, const QStringList& sources)
    : m_schedule(boxed(row({m_usual, m_expression, m_zone}))),
      m_watch(boxed(column({m_sql, row({new Label(tr("Read every"), Type::Body), m_seconds, m_source, Stretch{}})})))
{
    const Json& watch = member(definition, "watch");
    const QString expression = stringIn(member(definition, "schedule"));
    const QString unlessScheduled = watch.is_object() ? "watch"
        : member(definition, "hook") == true          ? "hook"
                                                      : "request";
    m_kind->offer({{"schedule", tr("On a schedule")},
                   {"watch", tr("When a query has new rows")},
                   {"hook", tr("When its hook is called")},
                   {"request", tr("Only when it is run")}},
                  expression.isEmpty() ? unlessScheduled : "schedule");

    m_expression->setObjectName("scheduleExpression");
    m_expression->setAccessibleName(tr("Cron expression"));
    m_expression->setFont(fontOf(Type::Code));
    m_expression->setPlaceholderText(tr("minute hour day month weekday"));
    m_expression->setText(expression);
    m_zone->setObjectName("scheduleZone");
    m_zone->setAccessibleName(tr("Time zone"));
    m_zone->setPlaceholderText(tr("Time zone, such as Europe/Berlin"));
    m_zone->setText(stringIn(member(definition, "timezone")));

    m_sql->setObjectName("watchSql");
    m_sql->setAccessibleName(tr("Query"));
    m_sql->setFont(fontOf(Type::Code));
    m_sql->setTabChangesFocus(true);
    m_sql->setFixedHeight(3 * space::xl);
    m_sql->setPlaceholderText("SELECT id, item FROM stock WHERE qty < 10");
    m_sql->setPlainText(stringIn(member(watch, "sql")));
    m_seconds->setAccessibleName(tr("Seconds between readings"));
    m_seconds->setRange(0.05, 31 * 86'400);
    m_seconds->setSuffix(tr(" seconds"));
    const double seconds = member(watch, "seconds").is_number() ? watch["seconds"].get<double>() : 60;
    m_seconds->setDecimals(seconds == std::trunc(seconds) ? 0 : 2);
    m_seconds->setValue(seconds);
    std::vector<Choice::Option> options;
    for (const QString& source : sources)
        options.push_back({source, Wording::line(source)});
    m_source->offer(options, stringIn(member(watch, "source")));
    m_source->setVisible(sources.size() > 1);

    setLayout(column({m_kind, m_schedule, m_watch, m_words}));
    connect(m_kind, &Choice::chosen, this, &TriggerEditor::showKind);
    connect(m_expression, &QLineEdit::textChanged, this, &TriggerEditor::showWords);
    connect(m_zone, &QLineEdit::textChanged, this, &TriggerEditor::showWords);
    connect(m_expression, &QLineEdit::textChanged, this, &TriggerEditor::offerUsual);
    connect(m_usual, &Choice::chosen, this, [this](const QString& usual) {
        usual.isEmpty() ? m_expression->setFocus() : m_expression->setText(usual);
    });
    offerUsual();
    showKind();
}

void TriggerEditor::offerUsual()
{
    m_usual->offer({{{}, tr("As written")},
                    {"*/15 * * * *", tr("Every 15 minutes")},
                    {"0 * * * *", tr("Every hour")},
                    {"0 8 * * *", tr("Every morning")},
                    {"0 8 * * 1-5", tr("Every weekday")},
                    {"0 8 * * 1", tr("Every Monday")},
                    {"0 8 1 * *", tr("Every month")}},
                   m_expression->text().simplified());
}

void TriggerEditor::writeTo(Json& definition) const
{
    for (const char* key : {"schedule", "timezone", "watch", "hook"})
        definition.erase(key);
    if (m_kind->key() == "schedule") {
        definition["schedule"] = m_expression->text().simplified();
        setOrErase(definition, "timezone", m_zone->text().trimmed());
    } else if (m_kind->key() == "watch") {
        const double seconds = m_seconds->value();
        definition["watch"] = {{"sql", typedIn(*m_sql).trimmed()},
                               {"seconds", m_seconds->decimals() == 0 ? Json(qRound(seconds)) : Json(seconds)}};
        setOrErase(definition["watch"], "source", m_source->count() > 1 ? m_source->key() : QString());
    } else if (m_kind->key() == "hook") {
        definition["hook"] = true;
    }
}

void TriggerEditor::showKind()
{
    m_schedule->setVisible(m_kind->key() == "schedule");
    m_watch->setVisible(m_kind->key() == "watch");
    showWords();
}

void TriggerEditor::showWords()
{
    m_words->setTone(Tone::Muted);
    if (m_kind->key() == "watch")
        return m_words->display(tr("A row is new by its first column. The first step gets the new rows."));
    if (m_kind->key() != "schedule")
        return m_words->display(
            m_kind->key() == "hook" ? tr("The first step gets the request's body, as data from outside.") : QString());
    const Result<QTimeZone> zone = Schedule::zoneNamed(m_zone->text().trimmed());
    const Result<Schedule> schedule = zone ? Schedule::parse(m_expression->text(), *zone) : zone.error();
    m_words->setTone(schedule ? Tone::Text : Tone::Danger);
    m_words->display(schedule ? tr("%1. Next: %2, your time")
                                    .arg(schedule->inWords(), Wording::moment(schedule->nextAfter(currentTime())))
                              : schedule.error().message);
}

} // namespace belay
