#pragma once

#include "models/base/json.h"
#include "views/common/choice.h"
#include "views/common/text.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace belay {

/// What starts an automation: a schedule, which it says in words as it is typed, a watch, a hook or only a person.
class TriggerEditor : public QWidget
{
    Q_OBJECT

public:
    TriggerEditor(const Json& definition, const QStringList& sources);

    void writeTo(Json& definition) const;

private:
    void showKind();
    void showWords();
    void offerUsual();

    Choice* m_kind = new Choice("automationTrigger", tr("Starts"));
    Choice* m_usual = new Choice("usualSchedule", tr("When"));
    QLineEdit* m_expression = new QLineEdit;
    QLineEdit* m_zone = new QLineEdit;
    Paragraph* m_words = new Paragraph("scheduleWords", Type::Body, Tone::Muted, 4);
    QPlainTextEdit* m_sql = new QPlainTextEdit;
    QDoubleSpinBox* m_seconds = new QDoubleSpinBox;
    Choice* m_source = new Choice("watchSource", tr("Source"));
    QWidget* m_schedule;
    QWidget* m_watch;
};

} // namespace belay
