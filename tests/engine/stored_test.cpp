#include "app/engine/rules/records.h"
#include "app/engine/store/stored.h"
#include "tests/support/testing.h"

#include <QRandomGenerator>

using namespace belay;
using namespace belay::test;

namespace {

/// Gives each field of a record a random value.
class Filler
{
public:
    explicit Filler(quint32 seed) : m_random(seed) { }

    template<class T>
    void operator()(const char* /*name*/, T& value)
    {
        if constexpr (std::is_same_v<T, QString>) {
            const QStringList pieces{"a", ",", "\"", "\\", "\n", QChar(0), QChar(0x7f), "é", "😀", QChar(0xd800)};
            while (m_random.bounded(3) > 0)
                value += pieces[m_random.bounded(pieces.size())];
        } else if constexpr (std::is_same_v<T, Json>) {
            value = json(R"([null, {"b": [], "a": ","}, 18446744073709551615, 0.1])")[m_random.bounded(4)];
        } else if constexpr (std::is_arithmetic_v<T>) {
            value = static_cast<T>(m_random.bounded(-3, 3) * 1000.125);
        } else if constexpr (codec::Record<T>) {
            T::fields(value, std::ref(*this));
        } else if constexpr (codec::List<T>) {
            while (m_random.bounded(2) > 0)
                (*this)("", value.emplace_back());
        } else if constexpr (requires { value.text; }) {
            (*this)("", value.text);
        } else if constexpr (requires { value.has_value(); }) {
            if (m_random.bounded(2) > 0)
                (*this)("", value.emplace());
        }
    }

private:
    QRandomGenerator m_random;
};

} // namespace

class StoredTest : public QObject
{
    Q_OBJECT

    template<class T>
    static void compareForms(quint32 seed)
    {
        T record;
        Filler{seed}("", record);
        QCOMPARE(must(parseJson(store::stored(record))), must(parseJson(toBytes(encode(record)))));
    }

private slots:
    void theStoredFormIsTheWireForm()
    {
        for (int seed = 1; seed <= seedCount(100); ++seed) {
            compareForms<Session>(seed);
            compareForms<Agent>(seed);
            compareForms<ActionRecord>(seed);
            compareForms<Message>(seed);
            compareForms<RowChange>(seed);
            compareForms<Dashboard>(seed);
        }
    }
};

BELAY_TEST(StoredTest)
#include "stored_test.moc"
