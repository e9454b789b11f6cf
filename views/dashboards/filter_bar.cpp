#include "views/dashboards/filter_bar.h"

#include "models/base/cell.h"
#include "models/items/wording.h"
#include "models/presentation/figures.h"
#include "models/records/action_title.h"
#include "views/common/button.h"
#include "views/common/choice.h"
#include "views/common/layout.h"
#include "views/common/menus.h"

#include <QLineEdit>
#include <QMenu>

namespace belay {

FilterBar::FilterBar()
    : m_reset(addCommand(this, "resetFilters", tr("Reset the filters"))), m_layout(column({divider(), m_problem}, 0))
{
    setObjectName("filters");
    setLayout(m_layout);
    fillWithSurface(this);
    hide();
    connect(m_reset, &QAction::triggered, this, [this] {
        for (QLineEdit* field : findChildren<QLineEdit*>())
            field->setModified(false);
        m_problem->clear();
        m_chosen = m_defaults;
        showValues();
        emit changed();
    });
}

void FilterBar::setFilters(const Filters& filters)
{
    if (filters == m_filters)
        return;
    m_filters = filters;
    m_options.clear();
    const Result<Json> defaults = chosenFilters(filters, Json::object());
    m_defaults = defaults ? *defaults : Json::object();
    m_chosen = m_defaults;
    QBoxLayout* line = row({}, space::m, {space::l, space::s, space::l, space::s});
    for (const FilterSpec& filter : filters) {
        auto* caption = new Label({}, Type::Small, Tone::Muted, "filterCaption:" + filter.name);
        QWidget* field = boxed(column({caption, controlFor(filter)}, 2));
        field->setMaximumWidth(240);
        line->addWidget(field, 100);
    }
    line->addWidget(new Button(m_reset, Button::IconOnly, "close"), 0, Qt::AlignBottom);
    line->addStretch(1);
    delete std::exchange(m_controls, boxed(line));
    m_layout->insertWidget(0, m_controls);
    setVisible(!filters.empty());
    showValues();
    emit changed();
}

QWidget* FilterBar::controlFor(const FilterSpec& filter)
{
    const auto set = [this, name = filter.name.toStdString()](const QString& text) { choose({{name, text}}); };
    if (filter.type == FilterType::Choice) {
        auto* choice = new Choice("filter:" + filter.name, nameInWords(filter.name));
        choice->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        connect(choice, &Choice::chosen, this, set);
        return choice;
    }
    auto* field = new QLineEdit;
    field->setObjectName("filter:" + filter.name);
    field->setAccessibleName(nameInWords(filter.name));
    field->setPlaceholderText(tr("Any"));
    connect(field, &QLineEdit::editingFinished, this, [field, set] { set(field->text().trimmed()); });
    if (filter.type != FilterType::Date && filter.type != FilterType::DateRange)
        return field;

    auto* periods = new QAction(tr("Choose a period"), field);
    auto* button = new Button(periods, Button::IconOnly, "down");
    connect(periods, &QAction::triggered, this, [this, button, set] {
        QMenu* menu = menuBelow(button);
        for (const QString& period : periodsInWords())
            connect(addPlainEntry(menu, nameInWords(period)), &QAction::triggered, this,
                    [set, period] { set(period); });
    });
    return boxed(row({Grow{field}, button}, 0));
}

void FilterBar::offer(const QString& choice, const Result<WidgetData>& options)
{
    if (options)
        m_options[choice] = *options;
    else if (options.error().code != ErrorCode::Disconnected)
        m_problem->displayError(options.error().message);
    showValues();
}

void FilterBar::choose(const Json& texts)
{
    Json wanted = m_chosen;
    wanted.update(texts);
    const Result<Json> fitting = chosenFilters(m_filters, wanted);
    m_problem->displayError(fitting ? QString() : fitting.error().message);
    if (!fitting || *fitting == m_chosen)
        return;
    m_chosen = *fitting;
    for (const auto& item : texts.items()) {
        if (auto* field = findChild<QLineEdit*>("filter:" + exactText(item.key())))
            field->setModified(false);
    }
    showValues();
    emit changed();
}

void FilterBar::toggle(const QString& name, const QString& value)
{
    choose({{name.toStdString(), stringIn(cellAt(m_chosen, name)) == value ? QString() : value}});
}

void FilterBar::showValues()
{
    m_reset->setVisible(m_chosen != m_defaults);
    for (const FilterSpec& filter : m_filters) {
        const QString text = stringIn(cellAt(m_chosen, filter.name));
        const QString meaning = filterInWords(filter, text, QDate::currentDate());
        auto* caption = findChild<Label*>("filterCaption:" + filter.name);
        caption->setTone(text.isEmpty() ? Tone::Muted : Tone::Accent);
        caption->setText(nameInWords(filter.name) + (text.isEmpty() || meaning == text ? QString() : ": " + meaning));
        if (auto* field = findChild<QLineEdit*>("filter:" + filter.name)) {
            if (!field->isModified())
                field->setText(text);
            continue;
        }
        std::vector<Choice::Option> options{{{}, tr("Any")}};
        for (const Json& cells : m_options[filter.name].rows)
            options.push_back({cellText(cells.front()), columnText(cells.back())});
        if (std::ranges::count(options, text, &Choice::Option::key) == 0)
            options.push_back({text, Wording::line(text)});
        findChild<Choice*>("filter:" + filter.name)->offer(options, text);
    }
}

} // namespace belay
