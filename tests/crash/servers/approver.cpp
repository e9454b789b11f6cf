#include "tests/crash/servers/approver.h"

#include "models/client/replies.h"

#include <QPointer>
#include <QTimer>

namespace belay::test {
namespace {

constexpr Milliseconds breather{50};

} // namespace

Approver::Approver(Ledger& ledger, Cluster& cluster, int server)
    : m_ledger(ledger), m_cluster(&cluster), m_server(server)
{
    next();
}

Approver::Approver(Ledger& ledger, Connection& connection) : m_ledger(ledger), m_connection(&connection)
{
    next();
}

void Approver::next()
{
    m_isDone = !m_goesOn;
    if (m_isDone)
        return;
    m_number = ++m_ledger.lastNumber;
    m_sinceLast.start();
    QTimer::singleShot(breather, this, &Approver::propose);
}

void Approver::noteStep()
{
    ++m_steps;
    m_longestGap = std::max(m_longestGap, Milliseconds(m_sinceLast.restart()));
}

void Approver::propose()
{
    const ProposeAction mark{.action = "mark", .params = {{"number", m_number}}};
    send(QString("propose %1").arg(m_number), "POST /actions", {{"action", mark.action}, {"params", mark.params}}, mark,
         [this](const Result<Action>& card) {
             if (!card)
                 return repeatOrFail(card.error(), &Approver::propose);
             m_card = card->id;
             noteStep();
             approve();
         });
}

void Approver::approve()
{
    const auto ended = [this](const Result<Action>& action) {
        if (!action)
            return repeatOrFail(action.error(), &Approver::approve);
        if (isOpen(action->status))
            return QTimer::singleShot(breather, this, &Approver::approve);
        if (action->status != ActionStatus::Executed)
            m_ledger.faults << toText(encode(*action));
        noteStep();
        next();
    };
    send(QString("approve %1").arg(m_number), "POST /actions/" + m_card.text.toUtf8() + "/approve", Json::object(),
         ApproveAction{.id = m_card}, [this, ended](const Result<Action>& action) {
             if (action)
                 m_ledger.approved[m_number] = m_card;
             if (action && m_connection)
                 return awaitOutcome(*m_connection, m_card, this, ended);
             ended(action);
         });
}

void Approver::send(const QString& id, const QByteArray& line, const Json& body, const Command& command,
                    const Callback<Action>& done)
{
    if (m_connection) {
        return m_connection->submit({id}, command, [alive = QPointer(this), done](const Result<Json>& reply) {
            if (alive)
                done(reply ? decode<Action>(*reply) : reply.error());
        });
    }
    m_cluster->send(m_server, line, body, id.toUtf8(), this, [done](const HttpReply& reply) {
        if (reply.status == 0)
            return done(Error{ErrorCode::Disconnected, "No reply came."});
        if (reply.status < 300)
            return done(decode<Action>(reply.json()));
        const QString code = stringIn(member(member(reply.json(), "error"), "code"));
        done(Error{enumNamed<ErrorCode>(code).value_or(ErrorCode::Internal), QString::fromUtf8(reply.body)});
    });
}

void Approver::repeatOrFail(const Error& error, void (Approver::*step)())
{
    constexpr std::array passing{ErrorCode::Disconnected, ErrorCode::Unavailable, ErrorCode::Storage,
                                 ErrorCode::Timeout};
    if (std::ranges::count(passing, error.code) > 0)
        QTimer::singleShot(breather, this, step);
    else
        m_ledger.faults << QString("Mark %1: %2").arg(QString::number(m_number), error.message);
}

} // namespace belay::test
