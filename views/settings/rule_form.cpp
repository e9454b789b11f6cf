#include "views/settings/rule_form.h"

#include "models/client/replies.h"
#include "models/items/wording.h"
#include "models/records/action_title.h"
#include "views/settings/form_dialog.h"

#include <QCoreApplication>
#include <QRegularExpression>

namespace belay {
namespace {

struct RuleForm
{
    Q_DECLARE_TR_FUNCTIONS(RuleForm)

public:
    static FormFields fields()
    {
        using Kind = FormField::Kind;
        return {{"name", tr("Name"), Kind::Text, tr("For example, large refunds")},
                {"tool", tr("The action or tool"), Kind::Text, tr("Its name, or * for all")},
                {"decision", tr("Decision"), Kind::Choice, {}, {"ask", "allow", "deny"}},
                {"arguments", tr("Only with these parameters"), Kind::Pairs, tr("For example, amount: above 50")},
                {"who", tr("Only if this person or group asked")},
                {"approvals", tr("How many other people must approve"), Kind::Number, {}, {}, {"ask"}},
                {"from", tr("Their group"), Kind::Text, tr("Anyone who may decide"), {}, {"ask"}},
                {"effect/tables",
                 tr("Only if it changes these tables"),
                 Kind::Lines,
                 tr("One a line"),
                 {},
                 {"ask", "deny"}},
                {"effect/ops",
                 tr("Only if it does this to a row"),
                 Kind::Lines,
                 tr("insert, update or delete, one a line"),
                 {},
                 {"ask", "deny"}},
                {"effect/min_rows", tr("Only from so many rows"), Kind::Number, {}, {}, {"ask", "deny"}},
                {"effect/columns",
                 tr("Only if it keeps to these columns"),
                 Kind::Lines,
                 tr("One table.column a line"),
                 {},
                 {"allow"}},
                {"effect/max_rows", tr("Only up to so many rows"), Kind::Number, {}, {}, {"allow"}}};
    }

    static Result<Rule> ruleIn(const Form& form)
    {
        static const QRegularExpression bound(R"(\A(min|max|above|below) +(-?\d+(?:\.\d+)?)\z)");
        Result<Json> typed = form.object();
        if (!typed)
            return typed.error();
        for (Json& wanted : (*typed)["arguments"]) {
            const QRegularExpressionMatch parts = bound.match(stringIn(wanted));
            if (const Result<Json> number = parseJson(parts.captured(2).toUtf8()))
                wanted = {{parts.captured(1).toStdString(), *number}};
        }
        return decode<Rule>(*typed);
    }

    static QString inWords(const std::vector<RuleTrial>& trials)
    {
        QStringList lines{Wording::count(std::ssize(trials), tr("It matches %1 card of the last 30 days."),
                                         tr("It matches %1 cards of the last 30 days."))};
        for (std::size_t index = 0; index < std::min<std::size_t>(trials.size(), 5); ++index)
            lines << Wording::line(cardTitle(trials[index].action));
        return lines.join('\n');
    }
};

} // namespace

void openRuleForm(Connection& connection, QWidget* parent)
{
    auto* form = new Form(RuleForm::fields(), {}, false);
    auto* dialog = new FormDialog(RuleForm::tr("Add a rule"),
                                  RuleForm::tr("Of the rules that match, the strictest wins. A number can be compared "
                                               "with min, max, above or below."),
                                  form, parent);
    dialog->onSave([&connection, dialog, form] {
        const Result<Rule> rule = RuleForm::ruleIn(*form);
        return rule ? dialog->saveWith(connection, AddRule{*rule}) : dialog->refuse(rule.error().message);
    });
    dialog->onTest(RuleForm::tr("Try it on past cards"), [&connection, dialog, form] {
        const Result<Rule> rule = RuleForm::ruleIn(*form);
        if (!rule)
            return dialog->showFinding(rule.error());
        queryAll(connection, TryRule{*rule}, dialog, [dialog](const Result<std::vector<RuleTrial>>& trials) {
            dialog->showFinding(trials ? Result<QString>(RuleForm::inWords(*trials)) : trials.error());
        });
    });
    dialog->open();
}

} // namespace belay
