#include "views/activity/audit_filter_bar.h"

#include "views/common/button.h"
#include "views/common/layout.h"

#include <QDateTime>

namespace belay {
namespace {

constexpr auto customPeriod = "range";

/// In local time. As the end of a range, a day or a minute includes all of itself.
Result<std::optional<Timestamp>> typedTime(const QString& text, bool isEnd)
{
    if (text.isEmpty())
        return std::optional<Timestamp>();
    QDateTime time = QDateTime::fromString(text.simplified(), "yyyy-M-d H:mm").addSecs(isEnd ? 60 : 0);
    if (!time.isValid())
        time = QDate::fromString(text, "yyyy-M-d").addDays(isEnd ? 1 : 0).startOfDay();
    if (!time.isValid())
        return Error{ErrorCode::Invalid, AuditFilterBar::tr("Write a time as 2026-03-01, or as 2026-03-01 14:30.")};
    return std::optional(Timestamp(Milliseconds(time.toMSecsSinceEpoch())));
}

} // namespace

AuditFilterBar::AuditFilterBar() : m_clear(addCommand(this, "clearAuditFilter", tr("Clear the audit's filter")))
{
    // A key is a number of hours.
    m_period->offer({{{}, tr("Any time")},
                     {"1", tr("Last hour")},
                     {"24", tr("Last 24 hours")},
                     {"168", tr("Last 7 days")},
                     {"720", tr("Last 30 days")},
                     {customPeriod, tr("Between…")}},
                    {});
    m_actor->setToolTip(tr("The name of a person or an agent"));
    m_row->setToolTip(tr("A key's value, as DEP-1 or depot=DEP-1"));
    m_range = boxed(row({m_since, m_until}));
    setLayout(column({row({Grow{m_actor}, Grow{m_action}, Grow{m_table}, Grow{m_row}, m_period,
                           new Button(m_clear, Button::IconOnly, "close")}),
                      m_range, m_mistake},
                     space::s, {space::l, space::s, space::s, space::s}));
    setFocusProxy(m_actor);
    for (const FilterField* field : {m_actor, m_action, m_table, m_row, m_since, m_until})
        connect(field, &FilterField::settled, this, &AuditFilterBar::apply);
    connect(m_table, &QLineEdit::textEdited, this, [this] { m_filter.source.clear(); });
    connect(m_period, &Choice::chosen, this, &AuditFilterBar::apply);
    connect(m_clear, &QAction::triggered, this, [this] { setFilter({}); });
    apply();
}

void AuditFilterBar::setFilter(const AuditFilter& filter)
{
    m_filter.source = filter.source;
    m_actor->setText(filter.actor);
    m_action->setText(filter.actionName);
    m_table->setText(filter.table);
    m_row->setText(filter.row);
    m_row->setCursorPosition(0);
    m_period->setCurrentIndex(0);
    apply();
}

void AuditFilterBar::apply()
{
    const bool isRange = m_period->key() == customPeriod;
    const auto since = typedTime(isRange ? m_since->value() : QString(), false);
    const auto until = typedTime(isRange ? m_until->value() : QString(), true);
    m_range->setVisible(isRange);
    m_mistake->displayError(!since ? since.error().message : !until ? until.error().message : QString());
    if (!since || !until)
        return;
    m_filter = {m_actor->value(), m_action->value(), m_filter.source, m_table->value(), m_row->value(), *since, *until};
    if (const int hours = m_period->key().toInt(); hours > 0)
        m_filter.since = currentTime() - std::chrono::hours(hours);
    m_clear->setEnabled(m_filter != AuditFilter{});
    emit changed();
}

} // namespace belay
