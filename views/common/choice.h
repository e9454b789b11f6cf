#pragma once

#include <QComboBox>

namespace belay {

/// A drop-down list whose options have keys, and can change under it without losing the choice or closing it.
class Choice : public QComboBox
{
    Q_OBJECT

public:
    struct Option
    {
        QString key;
        QString text;
    };

    Choice(const QString& name, const QString& accessibleName);

    /// The first is chosen if none has the key `chosen`.
    void offer(const std::vector<Option>& options, const QString& chosen);
    [[nodiscard]] QString key() const { return currentData().toString(); }

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    /// Only by the user.
    void chosen(const QString& key);

private:
    void showPopup() override;
    void wheelEvent(QWheelEvent* event) override;
};

} // namespace belay
