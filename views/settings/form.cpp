#include "views/settings/form.h"

#include "models/base/cell.h"
#include "models/base/name_lookup.h"
#include "views/common/choice.h"
#include "views/common/layout.h"
#include "views/common/text.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QRegularExpression>

namespace belay {
namespace {

using FieldKind = FormField::Kind;

/// SQL may be one text or a list of its lines.
QString sqlIn(const Json& value, const QString& between)
{
    QStringList parts;
    for (const Json& part : value)
        parts << (part.is_array() ? sqlIn(part, "\n") : stringIn(part));
    return parts.join(between);
}

QString lineFor(FieldKind kind, const QString& name, const Json& item)
{
    if (kind == FieldKind::Checks)
        return stringIn(member(item, "name")) + ": " + sqlIn(member(item, "sql"), " ").replace('\n', ' ');
    if (kind == FieldKind::Params)
        return name + ": " + stringIn(item.contains("type") ? item["type"] : Json("reference"));
    return (kind == FieldKind::Pairs ? name + ": " : QString()) + cellText(item).replace('\n', ' ');
}

QString textOf(FieldKind kind, const Json& value)
{
    if (kind == FieldKind::Sql)
        return sqlIn(value, ";\n");
    if (kind == FieldKind::Flag)
        return value == true ? "true" : QString();
    if (!value.is_structured())
        return value.is_null() || kind == FieldKind::Secret || kind == FieldKind::Password ? QString()
                                                                                           : cellText(value);
    QStringList lines;
    for (const auto& item : value.items())
        lines << lineFor(kind, QString::fromStdString(item.key()), item.value());
    return lines.join('\n');
}

/// What a line cannot show of an item, such as a parameter's limits, is taken over from the one of that name.
void addLine(Json& value, FieldKind kind, const QString& line, const Json& old)
{
    const QString name = line.section(':', 0, 0).trimmed();
    const QString text = line.section(':', 1).trimmed();
    if (kind == FieldKind::Checks) {
        const auto same =
            std::find_if(old.begin(), old.end(), [&](const Json& each) { return member(each, "name") == Json(name); });
        Json& check = value.emplace_back(same == old.end() ? Json{{"name", name}} : *same);
        if (lineFor(kind, name, check) != line)
            check["sql"] = text;
        return;
    }
    Json& item = value[name.toStdString()] = cellAt(old, name);
    if (!item.is_null() && lineFor(kind, name, item) == line)
        return;
    if (kind == FieldKind::Params)
        item["type"] = text;
    else
        item = text;
}

Result<Json> valueFor(const FormField& field, const QString& text, const Json& old)
{
    if (field.kind == FieldKind::Flag)
        return Json(!text.isEmpty());
    if (text.trimmed().isEmpty())
        return Json();
    if (field.kind == FieldKind::Sql)
        return Json::array({text.trimmed().split('\n')});
    if (field.kind == FieldKind::Number) {
        const Result<Json> number = parseJson(text.toUtf8());
        return number && number->is_number()
            ? number
            : Error{ErrorCode::Invalid, Form::tr("%1 must be a number.").arg(field.caption)};
    }
    if (field.kind < FieldKind::Lines)
        return Json(text.trimmed());
    Json value;
    for (const QString& typed : text.split('\n')) {
        const QString line = typed.trimmed();
        if (!line.isEmpty() && field.kind != FieldKind::Lines && !line.contains(':'))
            return Error{
                ErrorCode::Invalid,
                Form::tr("Under %1, the line %2 needs a colon after its name.").arg(field.caption, inQuotes(line))};
        if (!line.isEmpty() && field.kind == FieldKind::Lines)
            value.push_back(line);
        else if (!line.isEmpty())
            addLine(value, field.kind, line, old);
    }
    return value;
}

QWidget* controlOf(const FormField& field, const QString& text)
{
    if (field.kind == FieldKind::Flag) {
        auto* box = new QCheckBox(field.caption);
        box->setChecked(!text.isEmpty());
        return box;
    }
    if (field.kind == FieldKind::Choice) {
        std::vector<Choice::Option> options;
        for (const QString& option :
             field.options.contains(text) || text.isEmpty() ? field.options : field.options + QStringList{text})
            options.push_back({option, option.isEmpty() ? field.hint : option});
        auto* choice = new Choice({}, field.caption);
        choice->offer(options, text);
        return choice;
    }
    if (field.kind >= FieldKind::Lines) {
        auto* box = new QPlainTextEdit(text);
        box->setPlaceholderText(field.hint);
        box->setTabChangesFocus(true);
        box->setFixedHeight(field.kind == FieldKind::Sql ? 120 : 68);
        return box;
    }
    auto* line = new QLineEdit(text);
    line->setPlaceholderText(field.hint);
    line->setTextMargins(space::xs, 0, space::xs, 0);
    if (field.kind == FieldKind::Secret || field.kind == FieldKind::Password)
        line->setEchoMode(QLineEdit::Password);
    return line;
}

} // namespace

Form::Form(FormFields fields, Json values, bool isSaved) : m_fields(std::move(fields)), m_values(std::move(values))
{
    QBoxLayout* layout = column({}, space::xs);
    for (const FormField& field : m_fields) {
        const QString text = textOf(field.kind, valueOf(field));
        QWidget* control = m_controls.emplace_back(controlOf(field, text));
        control->setObjectName("setting:" + (field.kind == FieldKind::Password ? "password" : field.key));
        control->setAccessibleName(field.caption);
        m_saved << (isSaved ? textAt(m_controls.size() - 1) : QString());
        QBoxLayout* captioned = column({control}, space::xs, {0, space::xs, 0, 0});
        if (field.kind != FieldKind::Flag)
            captioned->insertWidget(0, new Label(field.caption, Type::SmallStrong, Tone::Muted));
        layout->addWidget(boxed(captioned));
    }
    layout->addStretch();
    setLayout(layout);
    setFocusProxy(m_controls.front());
    if (const auto* choice = findChild<Choice*>()) {
        connect(choice, &Choice::chosen, this, &Form::showFieldsFor);
        showFieldsFor(choice->key());
    }
}

void Form::showFieldsFor(const QString& chosen)
{
    for (std::size_t index = 0; index < m_fields.size(); ++index) {
        if (const QStringList& onlyWith = m_fields[index].onlyWith; !onlyWith.isEmpty())
            m_controls[index]->parentWidget()->setVisible(onlyWith.contains(chosen));
    }
}

QString Form::pointAt(QString refusal, const QStringList& entry)
{
    for (std::size_t index = 0; index < m_fields.size(); ++index) {
        const FormField& field = m_fields[index];
        const QString key = (entry + field.key.split('/')).join('.');
        const QRegularExpression place(R"(\A)" + QRegularExpression::escape(key)
                                       + R"((?:\.([^.:]+))?(?:[.\[][^:]*)?: )");
        if (const QRegularExpressionMatch match = place.match(refusal); match.hasMatch()) {
            m_controls[index]->setFocus();
            const QString item = match.captured(1).isEmpty() ? QString() : ", " + match.captured(1);
            return field.caption + item + ": " + refusal.mid(match.capturedEnd());
        }
        if (field.key.contains('/'))
            refusal.replace('"' + key + '"', inQuotes(field.caption));
    }
    const QString whole = entry.join('.') + ": ";
    return refusal.startsWith(whole) ? refusal.mid(whole.size()) : refusal;
}

const Json& Form::valueOf(const FormField& field) const
{
    const Json* value = &m_values;
    for (const QString& key : field.key.split('/'))
        value = &cellAt(*value, key);
    return *value;
}

QString Form::textAt(std::size_t index) const
{
    QWidget* control = m_controls[index];
    if (const auto* box = qobject_cast<QCheckBox*>(control))
        return box->isChecked() ? "true" : QString();
    if (const auto* choice = qobject_cast<Choice*>(control))
        return choice->key();
    const auto* lines = qobject_cast<QPlainTextEdit*>(control);
    return lines ? typedIn(*lines) : qobject_cast<QLineEdit*>(control)->text();
}

Result<SettingEdits> Form::edits(const QStringList& entry) const
{
    SettingEdits all;
    for (std::size_t index = 0; index < m_fields.size(); ++index) {
        const FormField& field = m_fields[index];
        const QString text = textAt(index);
        const QStringList path = entry + field.key.split('/');
        const bool isLeftOut = !field.onlyWith.isEmpty() && m_controls[index]->parentWidget()->isHidden();
        if (isLeftOut || text == m_saved[static_cast<qsizetype>(index)])
            continue;
        if (field.kind == FieldKind::Password) {
            if (all.empty() || all.back().path != path)
                all.push_back({path, valueOf(field)});
            all.back().secret = text;
        } else if (field.kind == FieldKind::Secret) {
            all.push_back({path, field.options.isEmpty() ? Json() : Json(field.options.front()), text.trimmed()});
        } else if (const Result<Json> value = valueFor(field, text, valueOf(field))) {
            all.push_back({path, *value});
        } else {
            return value.error();
        }
    }
    return all;
}

Result<Json> Form::object() const
{
    const Result<SettingEdits> all = edits();
    if (!all)
        return all.error();
    Json whole = Json::object();
    for (const SettingEdit& edit : *all)
        whole[Json::json_pointer('/' + edit.path.join('/').toStdString())] = edit.value;
    return whole;
}

} // namespace belay
