#pragma once

#include "tests/support/serving/raw_client.h"
#include "tests/support/testing.h"

#include <QProcess>
#include <QStandardPaths>

#include <memory>

/// Skips the test without that program. CI allows no such skip.
#define REQUIRE_PROGRAM(name)                                                                                          \
    do {                                                                                                               \
        if (QStandardPaths::findExecutable(name).isEmpty()) {                                                          \
            QVERIFY2(qgetenv("CI") != "true", "This needs " name ".");                                                 \
            QSKIP("This needs " name ", which ./dev test installs.");                                                  \
        }                                                                                                              \
    } while (false)

namespace belay::test {

/// Headless Chromium as a phone 390 pixels wide, with an empty profile, driven through its DevTools protocol. It can
/// reach only this machine. It needs `REQUIRE_PROGRAM("chromium")`. Elements are found by CSS selectors.
class Browser
{
public:
    Browser();
    ~Browser();
    Q_DISABLE_COPY_MOVE(Browser)

    /// Each waits until the page that it leads to has loaded.
    void open(const QString& address);
    void follow(const QString& selector);

    void fill(const QString& selector, const QString& text);
    /// Empty if there is no such element.
    QString text(const QString& selector = "body");
    QString address();
    /// The value of a script. The page's content policy does not bind it.
    Json evaluate(const QString& script);
    /// What the browser refused to do on a page, as because of its content policy.
    [[nodiscard]] QStringList complaints() const { return m_complaints; }

    void useDarkTheme(bool isDark);
    /// Saves the whole page in both themes, in the folder that BELAY_TEST_SCREENSHOTS names, if that is set.
    void photograph(const QString& name);

private:
    Json call(const char* method, const Json& parameters = Json::object());
    Json nextMessage();
    void awaitLoad();

    QTemporaryDir m_profile;
    QProcess m_process;
    std::unique_ptr<SocketClient> m_socket;
    QString m_session;
    int m_calls = 0;
    bool m_hasLoaded = false;
    QStringList m_complaints;
};

} // namespace belay::test
