#include "app/config/parameters.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class ParametersTest : public QObject
{
    Q_OBJECT

    const std::vector<Parameter> m_parameters{
        {.name = "id", .type = ParameterType::Integer},
        {.name = "units",
         .type = ParameterType::Integer,
         .defaultValue = Json(10),
         .minimum = 1,
         .maximum = 9007199254740993},
        {.name = "share", .type = ParameterType::Number, .defaultValue = Json(), .minimum = -0.5, .maximum = 5},
        {.name = "code", .defaultValue = Json(), .minLength = 2, .maxLength = 3},
        {.name = "size", .defaultValue = Json(), .choices = Json::array({"S", "L"})},
        {.name = "urgent", .type = ParameterType::Boolean, .defaultValue = Json(false)}};

private slots:
    void defaultsFillWhatIsAbsentOrNull()
    {
        QCOMPARE(must(checkParameters(m_parameters, json(R"({"id": 1, "units": null})"))),
                 json(R"({"id": 1, "units": 10, "share": null, "code": null, "size": null, "urgent": false})"));
    }

    void aValueIsKeptExactly_data()
    {
        QTest::addColumn<QByteArray>("given");
        QTest::addColumn<QByteArray>("kept");
        const auto row = [](const char* given, const char* kept) {
            QTest::newRow(given) << QByteArray(given) << QByteArray(kept);
        };
        row(R"({"id": 5.0})", R"("id":5,)");
        row(R"({"id": 1e3})", R"("id":1000,)");
        row(R"({"id": 9223372036854775807})", R"("id":9223372036854775807,)");
        row(R"({"id": -9223372036854775808})", R"("id":-9223372036854775808,)");
        row(R"({"id": 1, "units": 9007199254740993})", R"("units":9007199254740993,)");
        row(R"({"id": 1, "share": -0.5})", R"("share":-0.5,)");
        row(R"({"id": 1, "code": "𝄞𝄞𝄞"})", R"("code":"𝄞𝄞𝄞")");
    }

    void aValueIsKeptExactly()
    {
        QFETCH(QByteArray, given);
        QFETCH(QByteArray, kept);
        const Json checked = must(checkParameters(m_parameters, json(given.constData())));
        VERIFY_CONTAINS(toText(checked), QString::fromUtf8(kept));
        QCOMPARE(must(checkParameters(m_parameters, checked)), checked);
    }

    void anErrorNamesTheParameterAndTheRule_data()
    {
        QTest::addColumn<QByteArray>("given");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* given, const char* message) {
            QTest::newRow(given) << QByteArray(given) << QString(message);
        };
        row("{}", R"(Parameter "id" (integer) is missing.)");
        row("[1]", R"("params" must be an object)");
        row(R"({"id": 1, "unit": 2})", R"(There is no parameter "unit". Did you mean "units"?)");
        row(R"({"id": "1"})", R"("id" must be a whole number, not "1".)");
        row(R"({"id": true})", R"("id" must be a whole number, not true.)");
        row(R"({"id": 2.5})", R"("id" must be a whole number, not 2.5.)");
        row(R"({"id": 9223372036854775808})", "fits 64 bits");
        row(R"({"id": -9223372036854775809})", "fits 64 bits");
        row(R"({"id": 9007199254740993.0})", "plain digits");
        row(R"({"id": 1, "units": 0})", R"("units" must be at least 1, not 0.)");
        row(R"({"id": 1, "units": 9007199254740994})", "at most 9007199254740993");
        row(R"({"id": 1, "share": 5.01})", R"("share" must be at most 5, not 5.01.)");
        row(R"({"id": 1, "code": "𝄞"})", R"("code" must be at least 2 characters long, not 1.)");
        row(R"({"id": 1, "code": "abcd"})", "at most 3 characters");
        row(R"({"id": 1, "code": {"blob": "00"}})", "must be a string");
        row(R"({"id": 1, "size": "M"})", R"("size" must be one of ["S","L"], not "M".)");
        row(R"({"id": 1, "urgent": 1})", "must be true or false");
        row(R"({"units": 0})", R"(is missing. Parameter "units" must be at least 1)");
    }

    void anErrorNamesTheParameterAndTheRule()
    {
        QFETCH(QByteArray, given);
        QFETCH(QString, message);
        VERIFY_ERROR(checkParameters(m_parameters, json(given.constData())), ErrorCode::Invalid, message);
    }

    void numbersAreBoundAsReals()
    {
        const Json checked = must(checkParameters(m_parameters, json(R"({"id": 1, "share": 5, "urgent": true})")));
        QCOMPARE(toText(cellsFor(m_parameters, checked)),
                 R"({"code":null,"id":1,"share":5.0,"size":null,"units":10,"urgent":true})");
    }
};

BELAY_TEST(ParametersTest)
#include "parameters_test.moc"
