#pragma once

#include "tests/support/testing.h"
#include "views/shell/main_window.h"

#include <QAbstractItemView>
#include <QRegularExpression>

/// Waits until the named widget is on screen with `part` in its text.
#define VERIFY_SHOWS(window, name, part)                                                                               \
    QVERIFY2(belay::test::waitUntil([&] { return (window).text(name).contains(part); }),                               \
             qPrintable("It shows: " + (window).text(name)))

namespace belay::test {

/// Operates the real window with the mouse and the keyboard. Widgets are found by their object names, and only
/// while they are on screen; the methods that need one wait for it.
class WindowDriver
{
public:
    explicit WindowDriver(MainWindow::Places places = {});
    explicit WindowDriver(Connection& connection);
    /// For a window that something else owns. `prepareApplication` must have run before it was made.
    explicit WindowDriver(MainWindow& window);

    static void prepareApplication();

    [[nodiscard]] MainWindow& window() { return *m_window; }

    /// Null if none is on screen now.
    [[nodiscard]] QWidget* shown(const QString& name) const;
    template<class Widget = QWidget>
    Widget& find(const QString& name) const
    {
        Widget* widget = nullptr;
        if (!waitUntil([&] { return (widget = dynamic_cast<Widget*>(shown(name))) != nullptr; }))
            abortTest("The window does not show " + name);
        return *widget;
    }

    /// Empty if it is not on screen.
    [[nodiscard]] QString text(const QString& name) const;
    [[nodiscard]] bool canPress(const QString& name) const;
    /// The window's count of what needs a person.
    [[nodiscard]] int waiting() const;
    /// Waits until the view's model has the pages that it asked for. Until then it may list only what updates have
    /// brought, such as an answer without its question, so call this before counting on a row's place.
    void waitForPages(const QString& name) const;
    /// Each row that a view has now, with " | " between its columns.
    [[nodiscard]] QStringList rows(const QString& name) const;
    /// What a screen reader adds to each row, such as who a message is from.
    [[nodiscard]] QStringList bylines(const QString& name) const;

    /// Waits until the button is enabled, and clicks it.
    void press(const QString& name);
    void openSetting(const QString& name);
    /// Each waits for the view's pages and for the row.
    void clickRow(const QString& name, int row);
    void clickRow(const QString& name, const QRegularExpression& wholeRow);
    /// Waits until a drop-down list has an option with that key, and picks it.
    void choose(const QString& name, const QString& key);
    /// Types over what the field holds.
    void fill(const QString& name, const QString& text);
    void key(const QKeySequence& keys);
    /// Types a message and sends it.
    void say(const QString& text);

    /// Saves a picture in the folder that BELAY_TEST_SCREENSHOTS names, if it is set.
    void photograph(const QString& name);

private:
    void activate(QWidget& widget);

    std::unique_ptr<MainWindow> m_own;
    MainWindow* m_window = nullptr;
};

} // namespace belay::test
