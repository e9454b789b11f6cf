#include "tests/support/windows/window_driver.h"

#include "models/items/paged_model.h"
#include "views/common/choice.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDialog>
#include <QLineEdit>
#include <QSettings>

namespace belay::test {

void WindowDriver::prepareApplication()
{
    if (QApplication::organizationName().isEmpty()) {
        QApplication::setOrganizationName("belay");
        QApplication::setQuitOnLastWindowClosed(false);
        installTheme();
    }
}

WindowDriver::WindowDriver(MainWindow& window) : m_window(&window)
{
    m_window->show();
    activate(*m_window);
}

WindowDriver::WindowDriver(MainWindow::Places places)
{
    prepareApplication();
    QSettings().remove("layout");
    m_own = std::make_unique<MainWindow>(std::move(places));
    m_window = m_own.get();
    m_window->show();
    activate(*m_window);
}

WindowDriver::WindowDriver(Connection& connection) : WindowDriver()
{
    m_window->showConnection(connection);
}

void WindowDriver::activate(QWidget& widget)
{
    // There may be no window manager to hand out the focus.
    QWidget* top = widget.window();
    const bool active = QTest::qWaitForWindowExposed(top, 60'000) && waitUntil([top] {
                            if (QApplication::activeWindow() != top)
                                top->activateWindow();
                            return QApplication::activeWindow() == top;
                        });
    if (!active)
        abortTest("The window did not become active.");
}

QWidget* WindowDriver::shown(const QString& name) const
{
    for (QWidget* widget : m_window->findChildren<QWidget*>(name)) {
        if (widget->isVisible())
            return widget;
    }
    return nullptr;
}

QString WindowDriver::text(const QString& name) const
{
    const QWidget* widget = shown(name);
    if (!widget)
        return {};
    for (const char* property : {"plainText", "text"}) {
        if (const QVariant value = widget->property(property); value.isValid())
            return value.toString();
    }
    return widget->accessibleName();
}

bool WindowDriver::canPress(const QString& name) const
{
    const QWidget* button = shown(name);
    return button && button->isEnabled();
}

int WindowDriver::waiting() const
{
    return find("goToInbox").accessibleDescription().toInt();
}

void WindowDriver::openSetting(const QString& name)
{
    press("goToSettings");
    press(name);
}

void WindowDriver::waitForPages(const QString& name) const
{
    const auto* model = qobject_cast<const PagedModel*>(find<QAbstractItemView>(name).model());
    if (model && !waitUntil([model] { return model->isLoaded() && !model->isLoading(); }))
        abortTest(name + " did not get its pages.");
}

QStringList WindowDriver::rows(const QString& name) const
{
    const QAbstractItemModel& model = *find<QAbstractItemView>(name).model();
    QStringList rows;
    for (int row = 0; row < model.rowCount(); ++row) {
        QStringList cells;
        for (int column = 0; column < model.columnCount(); ++column)
            cells << model.index(row, column).data().toString();
        rows << cells.join(" | ");
    }
    return rows;
}

QStringList WindowDriver::bylines(const QString& name) const
{
    const QAbstractItemModel& model = *find<QAbstractItemView>(name).model();
    QStringList bylines;
    for (int row = 0; row < model.rowCount(); ++row)
        bylines << model.index(row, 0).data(Qt::AccessibleDescriptionRole).toString();
    return bylines;
}

void WindowDriver::press(const QString& name)
{
    if (!waitUntil([&] { return canPress(name); }))
        abortTest("The window does not offer " + name);
    QWidget* button = shown(name);
    QTest::mouseClick(button, Qt::LeftButton, {}, QPoint(space::s, button->height() / 2));
}

void WindowDriver::clickRow(const QString& name, int row)
{
    waitForPages(name);
    auto& view = find<QAbstractItemView>(name);
    if (!waitUntil([&] { return view.model()->rowCount() > row; }))
        abortTest(name + " has too few rows.");
    const QModelIndex index = view.model()->index(row, 0);
    view.scrollTo(index);
    const QRect rect = view.visualRect(index);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, QPoint(rect.center().x(), rect.bottom() - space::l));
}

void WindowDriver::clickRow(const QString& name, const QRegularExpression& wholeRow)
{
    waitForPages(name);
    if (!waitUntil([&] { return rows(name).indexOf(wholeRow) >= 0; }))
        abortTest(name + " has no row like " + wholeRow.pattern());
    clickRow(name, static_cast<int>(rows(name).indexOf(wholeRow)));
}

void WindowDriver::choose(const QString& name, const QString& key)
{
    auto& choice = find<Choice>(name);
    if (!waitUntil([&] { return choice.findData(key) >= 0; }))
        abortTest(name + " does not offer " + key);
    static_cast<QComboBox&>(choice).showPopup();
    choice.view()->setCurrentIndex(choice.model()->index(choice.findData(key), 0));
    QTest::keyClick(choice.view(), Qt::Key_Return);
}

void WindowDriver::fill(const QString& name, const QString& text)
{
    QWidget& field = find(name);
    field.setFocus();
    QTest::keySequence(&field, QKeySequence::SelectAll);
    QTest::keyClick(&field, Qt::Key_Delete);
    QKeyEvent typing(QEvent::KeyPress, 0, {}, text);
    QApplication::sendEvent(&field, &typing);
}

void WindowDriver::key(const QKeySequence& keys)
{
    QWidget* target = QApplication::activePopupWidget();
    if (!target) {
        target = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : m_window;
        activate(*target);
    }
    QTest::keySequence(target->focusWidget() ? target->focusWidget() : target, keys);
}

void WindowDriver::say(const QString& text)
{
    fill("composer", text);
    press("send");
}

void WindowDriver::photograph(const QString& name)
{
    const QString folder = qEnvironmentVariable("BELAY_TEST_SCREENSHOTS");
    if (folder.isEmpty())
        return;
    QTest::qWait(200); // For the layout to settle. No check depends on it.
    QWidget* dialog = QApplication::activeModalWidget();
    (dialog ? dialog : m_window)->grab().save(folder + '/' + name + ".png");
}

} // namespace belay::test
