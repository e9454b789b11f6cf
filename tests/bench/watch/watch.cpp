/// A plugin that Qt loads into the real desktop, so that the benchmarks measure the program as it ships. It prints
/// "painted" once the activity list has been drawn with rows in it, and answers each line of standard input with one.

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QElapsedTimer>
#include <QGenericPlugin>
#include <QSocketNotifier>
#include <QTimer>

#include <iostream>

class Watch : public QObject
{
public:
    Watch()
    {
        qApp->installEventFilter(this);
        connect(&m_input, &QSocketNotifier::activated, this, &Watch::obey);
        m_pulse.setTimerType(Qt::PreciseTimer);
        connect(&m_pulse, &QTimer::timeout, this,
                [this] { m_longestGap = std::max(m_longestGap, m_sincePulse.restart()); });
    }

private:
    static QAbstractItemView* viewNamed(const QString& name)
    {
        for (QWidget* widget : QApplication::allWidgets()) {
            if (widget->objectName() == name && widget->isVisible())
                return qobject_cast<QAbstractItemView*>(widget);
        }
        return nullptr;
    }

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        const auto* view =
            event->type() == QEvent::Paint ? qobject_cast<QAbstractItemView*>(watched->parent()) : nullptr;
        if (view && view->objectName() == m_awaited && view->model()->rowCount() > 0) {
            qApp->removeEventFilter(this);
            // By then the frame has gone to the display.
            QTimer::singleShot(0, this, [] { std::cout << "painted" << std::endl; });
        }
        return false;
    }

    /// Opens the inbox's first card, and says "painted" once its rows have been drawn.
    void openCard()
    {
        m_awaited = "changes";
        qApp->installEventFilter(this);
        for (const QWidget* window : QApplication::topLevelWidgets()) {
            if (auto* command = window->findChild<QAction*>("goToInbox"))
                command->trigger();
        }
        if (QAbstractItemView* inbox = viewNamed("inbox"))
            emit inbox->clicked(inbox->model()->index(0, 0));
    }

    void obey()
    {
        std::string line;
        if (!std::getline(std::cin, line))
            return QApplication::exit();
        const QString command = QString::fromStdString(line);
        const QString name = command.section(' ', 1);
        if (command == "card")
            return openCard();
        if (command == "stall") {
            // The longest time without a pulse since it was last asked, in milliseconds.
            m_pulse.start(2);
            m_sincePulse.start();
            std::cout << std::exchange(m_longestGap, 0);
        } else if (QAbstractItemView* view = viewNamed(name); view && command.startsWith("click")) {
            emit view->clicked(view->model()->index(0, 0));
        } else if (view) {
            // The text of the view's last row.
            const QModelIndex last = view->model()->index(view->model()->rowCount() - 1, 0);
            std::cout << last.data().toString().simplified().toStdString();
        }
        std::cout << std::endl;
    }

    QString m_awaited = "activity";
    QSocketNotifier m_input{0, QSocketNotifier::Read};
    QTimer m_pulse;
    QElapsedTimer m_sincePulse;
    qint64 m_longestGap = 0;
};

class WatchPlugin : public QGenericPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID QGenericPluginFactoryInterface_iid FILE "watch.json")

public:
    QObject* create(const QString& /*key*/, const QString& /*specification*/) override { return new Watch; }
};

#include "watch.moc"
