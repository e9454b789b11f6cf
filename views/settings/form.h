#pragma once

#include "models/protocol/settings_requests.h"

#include <QWidget>

namespace belay {

/// One control of a form, and the key that it sets.
struct FormField
{
    enum class Kind {
        Text,
        Number,
        Flag,
        Choice,
        Secret,   ///< Masked, and never filled in. `options` may hold a text to put before it.
        Password, ///< The secret of the field with the same key.
        Lines,    ///< A list of texts, one a line.
        Pairs,    ///< An object, as lines of "name: text".
        Params,   ///< An action's parameters, as lines of "name: type".
        Checks,   ///< An action's checks, as lines of "name: query".
        Sql,
    };

    QString key; ///< With a slash before a key inside it.
    QString caption;
    Kind kind = Kind::Text;
    QString hint;
    QStringList options;
    QStringList onlyWith; ///< It is part of the form only while the form's first choice is one of these.
};

using FormFields = std::vector<FormField>;

/// Shows a JSON object, and says what has been changed in it. Whatever it has no field for stays as it is.
class Form : public QWidget
{
    Q_OBJECT

public:
    /// `isSaved` is false for values that are only suggested, which then count as changes.
    Form(FormFields fields, Json values, bool isSaved);

    /// Each with `entry` before its key. The error names a line that cannot be read.
    [[nodiscard]] Result<SettingEdits> edits(const QStringList& entry = {}) const;
    /// The same as one object.
    [[nodiscard]] Result<Json> object() const;
    /// Rewords a refusal that names a key below `entry` with its field's caption, and gives that field the focus.
    [[nodiscard]] QString pointAt(QString refusal, const QStringList& entry);

private:
    [[nodiscard]] const Json& valueOf(const FormField& field) const;
    [[nodiscard]] QString textAt(std::size_t index) const;
    void showFieldsFor(const QString& chosen);

    FormFields m_fields;
    Json m_values;
    std::vector<QWidget*> m_controls;
    QStringList m_saved; ///< The text of each control for what is in the file.
};

} // namespace belay
