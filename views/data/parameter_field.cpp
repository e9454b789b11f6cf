#include "views/data/parameter_field.h"

#include "models/base/cell.h"
#include "models/base/codec.h"
#include "models/base/limits.h"
#include "models/base/text.h"
#include "models/items/wording.h"
#include "views/common/button.h"
#include "views/common/choice.h"
#include "views/common/layout.h"
#include "views/common/text.h"
#include "views/data/key_picker.h"

#include <QCalendarWidget>
#include <QCoreApplication>
#include <QMenu>
#include <QPlainTextEdit>
#include <QWidgetAction>

#include <list>

namespace belay {
namespace {

struct Fields
{
    Q_DECLARE_TR_FUNCTIONS(ActionForm)
};

QString rulesText(const ParameterOutline& parameter)
{
    QStringList rules;
    if (!parameter.references.isEmpty())
        rules << Fields::tr("search %1").arg(Wording::line(parameter.references));
    else if (parameter.type == "integer")
        rules << Fields::tr("a whole number");
    else if (parameter.type == "number")
        rules << Fields::tr("a number");
    else if (parameter.type == "date")
        rules << Fields::tr("YYYY-MM-DD");
    if (!parameter.pattern.isEmpty())
        rules << Fields::tr("must fit %1").arg(Wording::line(parameter.pattern));
    if (!parameter.minimum.is_null())
        rules << Fields::tr("at least %1").arg(cellText(parameter.minimum));
    if (!parameter.maximum.is_null())
        rules << Fields::tr("at most %1").arg(cellText(parameter.maximum));
    if (!parameter.required)
        rules << Fields::tr("optional");
    const QString text = rules.join(", ");
    return capitalised(text);
}

Result<Json> typedValue(const ParameterOutline& parameter, const QString& text)
{
    if (text.isEmpty())
        return Json();
    const bool isSqlList = parameter.name == "sql" && text.trimmed().startsWith('[');
    if ((parameter.type == "string" && !isSqlList) || parameter.type == "date")
        return Json(text);
    Result<Json> value = parseJson(text.toUtf8());
    if (value)
        return value;
    if (!parameter.references.isEmpty())
        return Error{ErrorCode::Invalid, Fields::tr("Choose %1 from the list.").arg(parameter.name)};
    if (isSqlList)
        return Error{ErrorCode::Invalid, Fields::tr("%1 must be JSON. %2").arg(parameter.name, value.error().message)};
    return Error{ErrorCode::Invalid, Fields::tr("%1 must be a number, such as 1200 or 12.5.").arg(parameter.name)};
}

void addCalendar(QLineEdit* edit)
{
    QObject::connect(addOpener(edit, Fields::tr("Calendar")), &QAction::triggered, edit, [edit] {
        auto* menu = new QMenu(edit);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        auto* calendar = new QCalendarWidget;
        calendar->setVerticalHeaderFormat(QCalendarWidget::NoVerticalHeader);
        calendar->setSelectedDate(QDate::fromString(edit->text(), Qt::ISODate));
        auto* holder = new QWidgetAction(menu);
        holder->setDefaultWidget(calendar);
        menu->addAction(holder);
        QObject::connect(calendar, &QCalendarWidget::clicked, edit, [edit, menu](QDate day) {
            edit->setText(day.toString(Qt::ISODate));
            menu->close();
        });
        menu->popup(edit->mapToGlobal(edit->rect().bottomLeft()));
    });
}

/// A line of controls for each item. Lines that are left empty do not count.
class ListField : public QWidget
{
public:
    ListField(const ParameterOutline& list, const Json& initial, Connection& connection, QString source)
        : m_name(list.name),
          m_isRequired(list.required),
          m_holdsObjects(list.items.contains("properties")),
          m_connection(connection),
          m_source(std::move(source)),
          m_lineBox(column({}, space::xs))
    {
        const Json columns =
            m_holdsObjects ? member(list.items, "properties") : Json{{list.name.toStdString(), list.items}};
        QBoxLayout* heading = row({});
        for (const auto& [name, outline] : columns.items()) {
            const Result<ParameterOutline> decoded = decode<ParameterOutline>(outline);
            ParameterOutline& each = m_columns.emplace_back(decoded ? *decoded : ParameterOutline());
            each.name = exactText(name);
            each.required = each.required || !m_holdsObjects;
            if (m_holdsObjects)
                heading->addWidget(new Label(Wording::line(each.name), Type::Small, Tone::Muted), 1);
        }
        auto* add = new QAction(Fields::tr("Add another"), this);
        add->setObjectName("addItem:" + m_name);
        connect(add, &QAction::triggered, this, [this] { addLine({})->setFocus(); });
        setLayout(column({heading, m_lineBox, row({new Button(add, Button::Quiet), Stretch()})}, space::xs));
        for (const Json& item :
             initial.is_array() && !initial.empty() ? initial : Json::array({initial.is_array() ? Json() : initial}))
            addLine(item);
        if (m_holdsObjects)
            heading->addSpacing(m_removerWidth + space::s);
    }

    [[nodiscard]] Result<Json> value() const
    {
        Json items = Json::array();
        for (const std::vector<ParameterField>& line : m_lines) {
            Json item = Json::object();
            for (std::size_t index = 0; index < line.size(); ++index) {
                Result<Json> cell = line[index].value();
                if (!cell)
                    return cell;
                if (!cell->is_null())
                    item[m_columns[index].name.toStdString()] = *cell;
            }
            if (!item.empty())
                items.push_back(m_holdsObjects ? item : item.front());
        }
        return items.empty() && !m_isRequired ? Json() : items;
    }

private:
    /// Gives its first control.
    QWidget* addLine(const Json& item)
    {
        const auto line = m_lines.emplace(m_lines.end());
        QBoxLayout* controls = row({});
        QWidget* box = boxed(controls);
        for (const ParameterOutline& each : m_columns) {
            const Json& initial = m_holdsObjects ? cellAt(item, each.name) : item;
            QWidget* control = line->emplace_back(fieldFor(each, initial, m_connection, m_source)).control;
            control->setObjectName("item:" + m_name + (m_holdsObjects ? '.' + each.name : QString()));
            control->setToolTip(plainToolTip(each.description));
            controls->addWidget(control, 1);
        }
        auto* remove = new QAction(Fields::tr("Remove"), box);
        remove->setObjectName("removeItem:" + m_name);
        connect(remove, &QAction::triggered, this, [this, line, box] {
            m_lines.erase(line);
            box->setEnabled(false);
            box->deleteLater();
        });
        auto* remover = new Button(remove, Button::Quiet);
        m_removerWidth = remover->sizeHint().width();
        controls->addWidget(remover);
        m_lineBox->addWidget(box);
        return line->front().control;
    }

    QString m_name;
    bool m_isRequired;
    bool m_holdsObjects;
    Connection& m_connection;
    QString m_source;
    QBoxLayout* m_lineBox;
    std::vector<ParameterOutline> m_columns;
    std::list<std::vector<ParameterField>> m_lines;
    int m_removerWidth = 0;
};

ParameterField singleField(const ParameterOutline& parameter, const QString& initial, Connection& connection,
                           const QString& source)
{
    if (parameter.choices.is_array() || parameter.type == "boolean") {
        std::vector<Choice::Option> options{{{}, parameter.required ? Fields::tr("Choose…") : Fields::tr("Not set")}};
        for (const Json& option : parameter.choices.is_array() ? parameter.choices : Json::array({true, false}))
            options.push_back({cellText(option), Wording::line(cellText(option))});
        auto* choice = new Choice({}, {});
        choice->offer(options, initial);
        return {choice, [=] { return typedValue(parameter, choice->key()); }};
    }
    if (parameter.name == "sql") {
        auto* edit = new QPlainTextEdit(initial);
        edit->setFont(fontOf(Type::Code));
        edit->setTabChangesFocus(true);
        return {edit, [=] { return typedValue(parameter, typedIn(*edit)); }};
    }
    QLineEdit* edit = parameter.referencedField.isEmpty()
        ? new QLineEdit
        : new KeyPicker(connection, {.source = source, .type = parameter.references}, parameter.referencedField);
    if (parameter.type == "date" && parameter.referencedField.isEmpty())
        addCalendar(edit);
    edit->setMaxLength(maxInputBytes);
    edit->setText(initial);
    edit->setTextMargins(space::xs, 0, space::xs, 0);
    edit->setPlaceholderText(rulesText(parameter));
    return {edit, [=] { return typedValue(parameter, edit->text()); }};
}

} // namespace

ParameterField fieldFor(const ParameterOutline& parameter, const Json& initial, Connection& connection,
                        const QString& source)
{
    ParameterField field;
    if (parameter.type == "array") {
        auto* list = new ListField(parameter, initial, connection, source);
        field = {list, [list] { return list->value(); }};
    } else {
        field = singleField(parameter, initial.is_null() ? QString() : cellText(initial), connection, source);
    }
    field.control->setAccessibleName(parameter.name);
    return field;
}

} // namespace belay
