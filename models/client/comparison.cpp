#include "models/client/comparison.h"

#include "models/client/replies.h"

namespace belay {
namespace {

ComparedRun runOf(const Session& session)
{
    return {.model = session.model,
            .answer = session.answer,
            .duration = session.endedAt.value_or(session.updatedAt) - session.createdAt,
            .cost = session.usage.cost,
            .session = session};
}

void startRun(Connection& connection, const CommandId& id, const CompareModels& request, int index, QObject* context,
              const Callback<Session>& done)
{
    const StartSession start{.prompt = request.prompt,
                             .agents = request.agent.isEmpty() ? QStringList() : QStringList{request.agent},
                             .model = request.models.at(index)};
    connection.submit({id.text + '.' + QString::number(index)}, start,
                      [context = QPointer<QObject>(context), done](const Result<Json>& reply) {
                          if (context)
                              done(reply ? decode<Session>(*reply) : reply.error());
                      });
}

void awaitRuns(Connection& connection, const SessionId& first, const SessionId& second, QObject* context,
               const Callback<ComparedRuns>& done)
{
    awaitRest(connection, first, context, [&connection, second, context, done](const Result<Session>& left) {
        if (!left)
            return done(left.error());
        awaitRest(connection, second, context, [left, done](const Result<Session>& right) {
            done(right ? Result(ComparedRuns{{runOf(*left), runOf(*right)}}) : right.error());
        });
    });
}

} // namespace

void compareModels(Connection& connection, const CommandId& id, const CompareModels& request, QObject* context,
                   const Callback<ComparedRuns>& done, const std::function<void(const SessionId&)>& started)
{
    if (request.prompt.trimmed().isEmpty())
        return done(Error{ErrorCode::Invalid, "\"prompt\" must not be empty."});
    if (request.models.size() != 2 || request.models.front().trimmed().isEmpty()
        || request.models.back().trimmed().isEmpty())
        return done(Error{ErrorCode::Invalid, "\"models\" must name two models."});

    startRun(connection, id, request, 0, context, [=, &connection](const Result<Session>& first) {
        if (!first)
            return done(first.error());
        if (started)
            started(first->id);
        startRun(connection, id, request, 1, context, [=, &connection](const Result<Session>& second) {
            if (!second) {
                return connection.send(StopSession{first->id}, context,
                                       [done, second](const Result<Session>&) { done(second.error()); });
            }
            if (started)
                started(second->id);
            awaitRuns(connection, first->id, second->id, context, done);
        });
    });
}

} // namespace belay
