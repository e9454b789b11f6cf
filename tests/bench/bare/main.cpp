/// The least that a Qt window with a list in it can cost.

#include <QApplication>
#include <QListWidget>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QListWidget window;
    window.setObjectName("activity");
    window.addItem("One row");
    window.resize(1280, 800);
    window.show();
    return QApplication::exec();
}
