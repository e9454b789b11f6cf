#include "views/sessions/budget_dialog.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "models/items/work_wording.h"
#include "views/common/layout.h"
#include "views/common/requests.h"

#include <QLocale>

#include <cmath>

namespace belay {
namespace {

QLayout* limitField(QLineEdit* edit, const QString& name, const QString& caption, const QString& placeholder)
{
    edit->setObjectName(name);
    edit->setAccessibleName(caption);
    edit->setPlaceholderText(placeholder);
    edit->setTextMargins(space::xs, 0, space::xs, 0);
    return column({new Label(caption, Type::SmallStrong, Tone::Muted), edit});
}

} // namespace

BudgetFields::BudgetFields(const Budget& budget, const QString& placeholder)
{
    setLayout(row({limitField(m_tokens, "budgetTokens", tr("Most tokens"), placeholder),
                   limitField(m_cost, "budgetCost", tr("Most cost"), placeholder),
                   limitField(m_calls, "budgetCalls", tr("Most model calls"), placeholder),
                   limitField(m_rows, "budgetRows", tr("Most changed rows"), placeholder)},
                  space::m, {0, space::xs, 0, 0}));
    setFocusProxy(m_tokens);
    if (budget.tokens)
        m_tokens->setText(withCommas(*budget.tokens));
    if (budget.cost)
        m_cost->setText(QString::number(*budget.cost, 'f', QLocale::FloatingPointShortest));
    if (budget.modelCalls)
        m_calls->setText(withCommas(*budget.modelCalls));
    if (budget.rows)
        m_rows->setText(withCommas(*budget.rows));
}

Result<Budget> BudgetFields::budget() const
{
    const QLocale english(QLocale::English);
    Budget budget;
    bool ok = true;
    if (const QString text = m_tokens->text().trimmed(); !text.isEmpty())
        budget.tokens = english.toLongLong(text, &ok);
    if (!ok || budget.tokens.value_or(0) < 0)
        return Error{ErrorCode::Invalid, tr("Tokens must be a whole number, such as 200,000.")};
    // No commas here, since "1,500" is one and a half in much of the world.
    if (const QString text = m_cost->text().trimmed(); !text.isEmpty())
        budget.cost = text.toDouble(&ok);
    if (!ok || !std::isfinite(budget.cost.value_or(0)) || budget.cost.value_or(0) < 0)
        return Error{ErrorCode::Invalid, tr("Cost must be a number with no comma or currency, such as 2.50.")};
    if (const QString text = m_calls->text().trimmed(); !text.isEmpty())
        budget.modelCalls = english.toInt(text, &ok);
    if (!ok || budget.modelCalls.value_or(0) < 0)
        return Error{ErrorCode::Invalid, tr("Model calls must be a whole number, such as 50.")};
    if (const QString text = m_rows->text().trimmed(); !text.isEmpty())
        budget.rows = english.toLongLong(text, &ok);
    if (!ok || budget.rows.value_or(0) < 0)
        return Error{ErrorCode::Invalid, tr("Changed rows must be a whole number, such as 500.")};
    return budget;
}

BudgetDialog::BudgetDialog(Connection& connection, const Session& session, QWidget* parent)
    : Dialog("budgetDialog", tr("Budget"), parent)
{
    addText(tr("It covers the session and all of its subagents, and pauses them when it is reached. Cost is in the "
               "currency of the prices in belay.json. A proposal past the changed rows cannot be approved.\n\nUsed so "
               "far: %1, %2, %3, %4.")
                .arg(Wording::tokens(session.usage), WorkWording::cost(session.usage),
                     Wording::count(session.currentTurn, tr("%1 model call"), tr("%1 model calls")),
                     Wording::count(session.changedRows, tr("%1 changed row"), tr("%1 changed rows"))));
    auto* fields = new BudgetFields(session.budget, tr("No limit"));
    body()->addWidget(fields);
    fields->setFocus();
    connect(addConfirmation(tr("Set budget")), &QAction::triggered, this, [this, &connection, fields, id = session.id] {
        const Result<Budget> budget = fields->budget();
        if (!budget)
            return refuse(budget.error().message);
        sendFrom(this, connection, SetBudget{id, *budget});
    });
}

} // namespace belay
