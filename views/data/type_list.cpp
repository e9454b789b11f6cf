#include "views/data/type_list.h"

#include "models/items/wording.h"
#include "views/common/lists.h"
#include "views/common/text.h"

#include <QHeaderView>
#include <QPainter>

namespace belay {
namespace {

constexpr int placeRole = Qt::UserRole; // The source and the type.
constexpr int iconRole = Qt::UserRole + 1;

class TypeDelegate : public PlainDelegate
{
public:
    using PlainDelegate::PlainDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect box = option.rect.adjusted(space::s, 1, -space::s, -1);
        const QRect rest = box.adjusted(space::s, 0, -space::xs, 0);
        const QString icon = index.data(iconRole).toString();
        painter->save();
        if (icon.isEmpty()) {
            paintLine(*painter, rest, index.data().toString(), Type::SmallStrong, Tone::Muted);
        } else {
            paintRowBackground(*painter, option, box);
            paintIcon(*painter, QRect(rest.topLeft(), QSize(iconExtent, rest.height())), icon,
                      colorOf(icon == "failed" ? Tone::Danger : Tone::Muted));
            paintLine(*painter, rest.adjusted(space::xl, 0, 0, 0), index.data().toString(), Type::Body, Tone::Text);
        }
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {1, controlHeight};
    }
};

} // namespace

TypeList::TypeList()
{
    setUpList(this, "types", tr("Tables and views"));
    setItemDelegate(new TypeDelegate(this));
    onRowChosen(this, [this](int row) { choose(row); });
}

bool TypeList::choose(int row)
{
    const QStringList place = item(row)->data(placeRole).toStringList();
    if (!place.isEmpty())
        emit chosen(place.first(), place.last());
    return !place.isEmpty();
}

void TypeList::chooseFirst()
{
    for (int row = 0; row < count(); ++row) {
        if (!isRowHidden(row) && choose(row))
            return;
    }
}

void TypeList::narrow(const QString& text)
{
    m_wanted = text;
    for (int row = 0; row < count(); ++row) {
        const QStringList place = item(row)->data(placeRole).toStringList();
        setRowHidden(row, !place.isEmpty() && !place.last().contains(text.trimmed(), Qt::CaseInsensitive));
    }
}

void TypeList::display(const std::vector<SourceOutline>& sources)
{
    clear();
    const auto add = [this](const QString& text, const QString& icon, const QStringList& place) {
        auto* entry = new QListWidgetItem(Wording::line(text), this);
        entry->setData(placeRole, place);
        entry->setData(iconRole, icon);
    };
    for (const SourceOutline& source : sources) {
        (new QListWidgetItem(Wording::line(source.name), this))->setFlags(Qt::NoItemFlags);
        if (source.ontology.types.empty()) {
            const bool failed = !source.problem.isEmpty();
            add(failed ? tr("Unavailable") : tr("No tables"), failed ? "failed" : "info", {source.name, {}});
        }
        for (const ObjectType& type : source.ontology.types)
            add(type.name, type.isView ? "view" : "table", {source.name, type.name});
    }
    narrow(m_wanted);
}

void TypeList::mark(const QString& source, const QString& type)
{
    for (int row = 0; row < count(); ++row) {
        if (item(row)->data(placeRole).toStringList() == QStringList{source, type})
            return markRow(this, row);
    }
}

FieldsTable::FieldsTable() : QTableWidget(0, 4)
{
    setUpTable(this, "fields", tr("Fields"));
    setItemDelegate(new PlainDelegate(this));
    setHorizontalHeaderLabels({tr("Field"), tr("Type"), tr("Rule"), tr("Refers to")});
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    setAlternatingRowColors(true);
}

void FieldsTable::display(const ObjectType& type, const std::vector<Link>& links)
{
    setRowCount(static_cast<int>(type.columns.size()));
    int row = 0;
    for (const Field& field : type.columns) {
        QStringList targets;
        for (const Link& link : links) {
            if (const qsizetype at = link.fromFields.indexOf(field.name); link.from == type.name && at >= 0)
                targets << link.to + '.' + link.toFields.value(at);
        }
        const QString rule = type.key.contains(field.name) ? tr("Key") : field.nullable ? QString() : tr("Required");
        int column = 0;
        for (const QString& text : {field.name, field.type, rule, targets.join(", ")})
            setItem(row, column++, new QTableWidgetItem(Wording::line(text)));
        ++row;
    }
}

} // namespace belay
