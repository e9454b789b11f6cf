#pragma once

#include "views/common/button.h"
#include "views/common/choice.h"
#include "views/common/dialog.h"
#include "views/setup/places.h"

#include <QLineEdit>

namespace belay {

/// Asks for a model service and its key, tries them, and makes that model the local workspace's.
class ModelDialog : public Dialog
{
    Q_OBJECT

public:
    ModelDialog(Places places, QWidget* parent);

private:
    void showService();
    void showKeyAdvice();
    [[nodiscard]] Result<ModelSetup> typedSetup(bool needsModel = true) const;
    void offerModels(Button* below);
    void test();
    void abandonTest();
    void use();

    Places m_places;
    Choice* m_service = new Choice("modelService", {});
    QLineEdit* m_address = new QLineEdit;
    QLineEdit* m_model = new QLineEdit;
    QLineEdit* m_key = new QLineEdit;
    QWidget* m_addressField = nullptr;
    QWidget* m_keyField = nullptr;
    Paragraph* m_keyAdvice = new Paragraph("keyAdvice", Type::Small, Tone::Muted);
    Banner* m_verdict = new Banner("modelVerdict");
    QPointer<QObject> m_test; ///< The context of the test under way, which ends with it.
    bool m_hasKeychain = false;
};

} // namespace belay
