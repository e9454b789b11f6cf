#include "models/base/schedule.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class ScheduleTest : public QObject
{
    Q_OBJECT

    static Result<Schedule> parsed(const QString& expression, const QString& zone = "UTC")
    {
        return Schedule::parse(expression, must(Schedule::zoneNamed(zone)));
    }

private slots:
    /// In a past year, since governments change the future ones.
    void itsNextTimes_data()
    {
        QTest::addColumn<QString>("expression");
        QTest::addColumn<QString>("zone");
        QTest::addColumn<QString>("times"); // In UTC. The first is the start.
        const auto add = [](const char* name, const char* expression, const char* zone, const char* times) {
            QTest::newRow(name) << expression << zone << times;
        };
        add("weekdays", "0 8 * * 1-5", "Europe/Berlin", "2021-01-08T06:59 2021-01-08T07:00 2021-01-11T07:00");
        add("across spring", "0 8 * * *", "Europe/Berlin", "2021-03-27T07:00 2021-03-28T06:00 2021-03-29T06:00");
        add("across autumn", "0 8 * * *", "Europe/Berlin", "2021-10-30T06:00 2021-10-31T07:00 2021-11-01T07:00");
        add("a skipped time", "30 2 * * *", "Europe/Berlin", "2021-03-27T01:30 2021-03-28T01:00 2021-03-29T00:30");
        add("two skipped times are one", "10,40 2 * * *", "Europe/Berlin",
            "2021-03-28T00:00 2021-03-28T01:00 2021-03-29T00:10");
        add("a repeated time", "30 2 * * *", "Europe/Berlin", "2021-10-30T00:30 2021-10-31T00:30 2021-11-01T01:30");
        add("from inside the repeat", "30 2 * * *", "Europe/Berlin", "2021-10-31T01:10 2021-11-01T01:30");
        add("every hour, in spring", "30 * * * *", "Europe/Berlin",
            "2021-03-28T00:00 2021-03-28T00:30 2021-03-28T01:30");
        add("every hour, in autumn", "*/30 * * * *", "Europe/Berlin",
            "2021-10-31T00:00 2021-10-31T00:30 2021-10-31T01:00 2021-10-31T01:30 2021-10-31T02:00");
        add("a day without midnight", "@daily", "America/Havana", "2021-03-13T05:00 2021-03-14T05:00 2021-03-15T04:00");
        add("half an hour's change", "15 2 * * *", "Australia/Lord_Howe",
            "2021-10-01T15:45 2021-10-02T15:30 2021-10-03T15:15");
        add("an alias", "0 8 * * *", "US/Eastern", "2021-03-13T13:00 2021-03-14T12:00");
        add("far ahead", "0 8 1 1,7 *", "Europe/Berlin", "2040-01-01T07:00 2040-07-01T06:00");
        add("a leap day", "0 0 29 feb *", "Etc/UTC", "2096-02-29T00:00 2104-02-29T00:00");
        add("either kind of day", "0 0 13 * FRI", "UTC", "2021-01-08T00:00 2021-01-13T00:00 2021-01-15T00:00");
        add("Sunday twice", "0 0 * * sat-sun,0", "UTC",
            "2021-01-08T00:00 2021-01-09T00:00 2021-01-10T00:00 2021-01-16T00:00");
        add("a step from a start", "5/25 0 * * *", "UTC",
            "2021-01-08T00:05 2021-01-08T00:30 2021-01-08T00:55 2021-01-09T00:05");
    }

    void itsNextTimes()
    {
        QFETCH(QString, expression);
        QFETCH(QString, zone);
        QFETCH(QString, times);
        const Schedule schedule = must(parsed(expression, zone));
        QStringList found{times.section(' ', 0, 0)};
        while (found.size() <= times.count(' '))
            found << toIsoText(schedule.nextAfter(fromIsoText(found.last() + ":00.000Z").value())).left(16);
        QCOMPARE(found.join(' '), times);
    }

    void itIsSaidInWords()
    {
        for (const auto& [expression, words] : std::map<QString, QString>{
                 {"0 8 * * 1-5", "At 08:00 on Monday to Friday"},
                 {"0 8,17 * * *", "At 08:00 and 17:00 every day"},
                 {"* * * * *", "Every minute"},
                 {"*/15 9-17 * * 6,0", "Every 15 minutes from 09:00 to 17:45 on Saturday and Sunday"},
                 {"@hourly", "Every hour"},
                 {"20 */2 * * *", "Every 2 hours at 20 past"},
                 {"0,25,50 * * * *", "Every hour at 0, 25 and 50 past"},
                 {"30 6 1,15 * *", "At 06:30 on days 1 and 15 of each month"},
                 {"@yearly", "At 00:00 on day 1 of January"},
                 {"0 0 13 6-8 5", "At 00:00 on day 13 of the month and on Friday in June to August"}})
            QCOMPARE(must(parsed(expression)).inWords(), words + " (UTC)");
    }

    void aMistakeIsNamed()
    {
        for (const auto& [expression, part] : std::map<QString, QString>{{"", "five fields"},
                                                                         {"0 0 8 * * *", "five fields"},
                                                                         {"60 * * * *", "The minute cannot be \"60\""},
                                                                         {"* 9-5 * * *", "The hour"},
                                                                         {"*/0 * * * *", "The minute"},
                                                                         {"*/90 * * * *", "The minute"},
                                                                         {"1,,2 * * * *", "The minute"},
                                                                         {"0 0 0 * *", "The day of the month"},
                                                                         {"0 0 * foo *", "The month"},
                                                                         {"0 0 * * mon-", "The day of the week"},
                                                                         {"0 0 30 2 *", "never comes"}})
            VERIFY_ERROR(parsed(expression), ErrorCode::Invalid, part);
        for (const char* name : {"Berlin", "Europe", "../zoneinfo/UTC"})
            VERIFY_ERROR(Schedule::zoneNamed(name), ErrorCode::Invalid, "no time zone");
        VERIFY_ERROR(Schedule::zoneNamed("America/New_Yrok"), ErrorCode::Invalid, "America/New_York");
    }
};

BELAY_TEST(ScheduleTest)
#include "schedule_test.moc"
