#include "app/server/host/accounts.h"

#include <QScopeGuard>
#include <QtEndian>

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <pwd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace belay {
namespace {

Actor accountOf(uid_t user)
{
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 16'384> texts{};
    getpwuid_r(user, &entry, texts.data(), texts.size(), &found);
    // A container often runs as a number that has no name.
    return accountNamed(found ? QString::fromLocal8Bit(found->pw_name) : QString("uid:%1").arg(user));
}

template<class Body>
struct KernelMessage
{
    nlmsghdr header;
    Body body;
};

} // namespace

Actor localActor()
{
    return accountOf(getuid());
}

Actor accountNamed(const QString& name)
{
    return {.name = name, .role = Role::Admin, .isOwner = true};
}

std::optional<Actor> actorConnecting(quint16 fromPort, quint16 toPort)
{
    const int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0)
        return std::nullopt;
    const auto closing = qScopeGuard([kernel] { close(kernel); });

    KernelMessage<inet_diag_req_v2> question{};
    question.header.nlmsg_len = sizeof question;
    question.header.nlmsg_type = SOCK_DIAG_BY_FAMILY;
    question.header.nlmsg_flags = NLM_F_REQUEST;
    question.body.sdiag_family = AF_INET;
    question.body.sdiag_protocol = IPPROTO_TCP;
    inet_diag_sockid& wanted = question.body.id;
    wanted.idiag_sport = qToBigEndian(fromPort);
    wanted.idiag_dport = qToBigEndian(toPort);
    wanted.idiag_src[0] = wanted.idiag_dst[0] = qToBigEndian<quint32>(INADDR_LOOPBACK);
    wanted.idiag_cookie[0] = wanted.idiag_cookie[1] = INET_DIAG_NOCOOKIE;

    KernelMessage<inet_diag_msg> answer{};
    if (send(kernel, &question, sizeof question, 0) < 0
        || recv(kernel, &answer, sizeof answer, MSG_DONTWAIT) != static_cast<ssize_t>(sizeof answer))
        return std::nullopt;
    // A socket that its program has closed has no inode, and reads as root's.
    if (answer.header.nlmsg_type != SOCK_DIAG_BY_FAMILY || answer.body.idiag_inode == 0
        || answer.body.id.idiag_dport != wanted.idiag_dport)
        return std::nullopt;
    return accountOf(answer.body.idiag_uid);
}

} // namespace belay
