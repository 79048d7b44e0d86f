#include "gui/state/commands/policy_commands.h"

#include "core/base/files.h"
#include "core/policy/format/reader.h"
#include "core/policy/format/writer.h"
#include "core/store/config/grants.h"
#include "core/store/config/modes.h"
#include "core/store/policies/layer_files.h"
#include "gui/state/workspace.h"

#include <QFile>

namespace toolsluice::gui {

namespace {

/// The name does not end in .json, so the copy is not listed as one of the server's policies.
Result<QString> copyAside(const QString& path) {
    QString copy = path + ".bak";
    for (int number = 2; QFile::exists(copy); ++number) {
        copy = path + '.' + QString::number(number) + ".bak";
    }
    QFile file(path);
    if (!file.copy(copy)) {
        return failure(PolicyCommands::tr("%1 was left as it is, since no copy of it could be kept: %2")
                           .arg(path, file.errorString()));
    }
    return copy;
}

tl::unexpected<Error> changedSince(const QString& path) {
    return failure(PolicyCommands::tr("%1 has been changed since, so it was left as it is.").arg(path));
}

Result<> checkUnchanged(const QString& path, const QByteArray& expected) {
    return readFile(path, policy::maxPolicyBytes).and_then([&](const QByteArray& bytes) {
        return bytes == expected ? Result<>() : changedSince(path);
    });
}

/// Returns the path of the copy, which is empty unless the save overwrites.
Result<QString> prepareToWrite(const PolicySave& save) {
    if (save.overwrites) {
        return copyAside(save.path);
    }
    if (save.previous) {
        return checkUnchanged(save.path, *save.previous).map([] { return QString(); });
    }
    return QFile::exists(save.path) ? changedSince(save.path) : Result<QString>();
}

/// Returns the path that was written.
Result<QString> writeDraft(const store::Home& home, const PolicySave& save) {
    if (!save.path.isEmpty()) {
        return store::savePolicy(save.path, save.policy).map([&] { return save.path; });
    }
    // Nothing is written if the server was given a policy while the save waited.
    return store::ensureServerPolicy(home, save.server, save.policy).and_then([&](const QString& path) {
        return checkUnchanged(path, policy::writePolicy(save.policy)).map([&] { return path; });
    });
}

/// The policy is in force without its history, so that failure is only an alert.
void recordOrAlert(store::Database& database, WorkQueues& queues, const QString& path,
                   const QByteArray& bytes, Instant now) {
    if (const Result<int> recorded = store::recordPolicyVersion(database, path, bytes, now); !recorded) {
        emit queues.failed(
            {PolicyCommands::tr("The policy's history was not updated. %1").arg(recorded.error().message),
             recorded.error().kind});
    }
}

Result<> amendWithHistory(store::Database& database, WorkQueues& queues, const Amendment& amendment,
                          Instant now) {
    return amendment.write().map([&] {
        for (const Amendment::File& file : amendment.files) {
            recordOrAlert(database, queues, file.path, file.before, now);
            recordOrAlert(database, queues, file.path, file.after, now);
        }
    });
}

Result<SavedPolicy> saveWithHistory(store::Database& database, WorkQueues& queues, const PolicySave& save,
                                    Instant now) {
    const policy::ReadResult normalised = policy::readPolicy(policy::writePolicy(save.policy));
    if (!normalised) {
        return failure(normalised.error().message);
    }
    if (save.previous) {
        recordOrAlert(database, queues, save.path, *save.previous, now);
    }
    return prepareToWrite(save).and_then([&](const QString& backup) {
        return writeDraft(database.home(), save).map([&](const QString& path) {
            if (const Result<QByteArray> written = readFile(path, policy::maxPolicyBytes)) {
                recordOrAlert(database, queues, path, *written, now);
            }
            return SavedPolicy{normalised->policy, backup};
        });
    });
}

Result<PolicySave> saveOfEdit(const audit::PolicyEdit& edit) {
    const QByteArray bytes = readFile(edit.path, policy::maxPolicyBytes).value_or(QByteArray());
    const policy::ReadResult read = policy::readPolicy(bytes);
    if (edit.before != (read ? std::optional(read->policy) : std::nullopt)) {
        return failure(
            PolicyCommands::tr("%1 has been changed since, so nothing was saved. Cancel to see what "
                               "is left to fix.")
                .arg(edit.path));
    }
    return PolicySave{.server = edit.server,
                      .path = edit.path,
                      .policy = edit.after,
                      .previous = read ? std::optional(bytes) : std::nullopt,
                      .overwrites = !read && QFile::exists(edit.path)};
}

/// The file is named after the grant.
Result<> giveOwnPolicy(store::Database& database, const audit::PolicyEdit& edit, const QString& grant,
                       Instant now) {
    const store::Home& home = database.home();
    const QString wanted =
        store::checkPolicyName(grant.left(50)) ? grant.left(50) : PolicyCommands::tr("proposal");
    const auto policies =
        store::listPolicies(home, store::readConfig(home).value_or(store::Config()), edit.server);
    const auto isTaken = [&](const QString& name) {
        return std::ranges::any_of(policies, [&](const store::NamedPolicy& each) {
            return each.name.compare(name, Qt::CaseInsensitive) == 0;
        });
    };
    QString name = wanted;
    for (int number = 2; isTaken(name); ++number) {
        name = wanted + ' ' + QString::number(number);
    }
    policy::Policy own = edit.after;
    // The new file may be in another folder.
    for (QString& entry : own.extends) {
        entry = entry.startsWith('~') ? entry : store::extendedPath(edit.path, entry);
    }
    return store::createPolicy(home, edit.server, name, own).and_then([&](const QString& path) {
        std::ignore = store::recordPolicyVersion(database, path, policy::writePolicy(own), now);
        return store::setGrantPolicy(home, edit.server, grant, path);
    });
}

Result<policy::Policy> policyInVersion(store::Database& database, const QString& path, int number) {
    return store::policyVersionText(database, path, number).and_then([](const QByteArray& bytes) {
        return policy::readPolicy(bytes)
            .map([](policy::ReadPolicy read) { return std::move(read.policy); })
            .map_error([](const policy::ReadErrors& errors) { return Error{errors.message}; });
    });
}

} // namespace

bool isPolicyOfGrantAlone(const store::Config& config, const QString& server, const QString& grant,
                          const QString& path) {
    const auto isOtherUser = [&](const store::Grant& each) {
        return !each.isRevoked && each.policyPath == path && (each.server != server || each.label != grant);
    };
    const store::Grant* own = config.findGrant(server, grant);
    return own != nullptr && own->policyPath == path && std::ranges::none_of(config.grants, isOtherUser) &&
           std::ranges::count(config.servers, std::optional(path), &store::Server::policyPath) == 0;
}

std::vector<store::NamedPolicy> PolicyCommands::list(const QString& server) const {
    return store::listPolicies(m_workspace.home(), m_workspace.config(), server);
}

Result<policy::Policy> PolicyCommands::load(const QString& path) {
    return store::loadPolicy(path);
}

policy::Policy PolicyCommands::loadToCompare(const QString& path) {
    return store::loadToCompare(path);
}

policy::OtherGuardrails PolicyCommands::otherGuardrails(const QString& path) const {
    return store::otherGuardrailsAround(m_workspace.home(), path);
}

void PolicyCommands::create(const QString& server, const QString& name, const policy::Policy& policy,
                            const Reply<Result<QString>>& reply) {
    const auto work = [=](const store::Home& home) {
        return store::createPolicy(home, server, name, policy);
    };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

void PolicyCommands::duplicate(const QString& server, const QString& path, const QString& name,
                               const Reply<Result<QString>>& reply) {
    const auto work = [=](const store::Home& home) {
        return store::duplicatePolicy(home, server, path, name);
    };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

void PolicyCommands::rename(const QString& server, const QString& path, const QString& name,
                            const Reply<Result<QString>>& reply) {
    const auto work = [=](store::Database& database) {
        return store::renamePolicy(database, server, path, name);
    };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

void PolicyCommands::remove(const QString& server, const QString& path, const Reply<>& reply) {
    const auto work = [=](const store::Home& home) { return store::deletePolicy(home, server, path); };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

void PolicyCommands::assign(const QString& server, const QString& path, const Reply<>& reply) {
    const auto work = [=](const store::Home& home) { return store::assignPolicy(home, server, path); };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

void PolicyCommands::save(const PolicySave& save, const Reply<Result<SavedPolicy>>& reply) {
    const auto work = [save, now = m_workspace.now(), &queues = m_workspace.queues()](
                          store::Database& database) { return saveWithHistory(database, queues, save, now); };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

void PolicyCommands::saveEdits(const std::vector<audit::PolicyEdit>& edits, const Reply<>& reply) {
    const auto work = [edits, now = m_workspace.now(),
                       &queues = m_workspace.queues()](store::Database& database) -> Result<> {
        std::vector<PolicySave> saves;
        for (const audit::PolicyEdit& edit : edits) {
            const Result<PolicySave> save = saveOfEdit(edit);
            if (!save) {
                return failure(save.error());
            }
            saves.push_back(*save);
        }
        QStringList report;
        for (const PolicySave& save : saves) {
            if (const Result<SavedPolicy> saved = saveWithHistory(database, queues, save, now); !saved) {
                return failure(Error{(report << saved.error().message).join('\n'), saved.error().kind});
            }
            report << tr("%1 was saved.").arg(save.path.isEmpty() ? save.server : save.path);
        }
        return {};
    };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

void PolicyCommands::adoptProposal(const audit::PolicyEdit& edit, const QString& grant, bool isForGrantAlone,
                                   const Reply<>& reply) {
    const bool needsFile =
        isForGrantAlone && !isPolicyOfGrantAlone(m_workspace.config(), edit.server, grant, edit.path);
    const auto work = [=, now = m_workspace.now(),
                       &queues = m_workspace.queues()](store::Database& database) {
        const auto write = [&](const PolicySave& save) {
            return needsFile ? giveOwnPolicy(database, edit, grant, now)
                             : saveWithHistory(database, queues, save, now).map([](const SavedPolicy&) {});
        };
        return saveOfEdit(edit).and_then(write).and_then(
            [&] { return store::forgetObservation(database.home(), edit.server, grant); });
    };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

void PolicyCommands::planAmendment(const CallToLearn& call, policy::AmendRequest request,
                                   const Reply<Result<Amendment>>& reply) {
    m_workspace.whenToolsAreRead(
        call.server, reply.receiver, [this, call, request = std::move(request), reply] {
            policy::AmendRequest withTools = request;
            for (const CatalogTool& known : m_workspace.catalog(call.server).tools()) {
                withTools.knownTools.push_back(known.tool);
            }
            const auto work = [=](const store::Home& home) { return Amendment::plan(home, call, withTools); };
            m_workspace.queues().run(Queue::Store, work, reply);
        });
}

void PolicyCommands::planExemption(MaskExemption exemption, const Reply<Result<Amendment>>& reply) {
    for (const store::Server& server : m_workspace.config().servers) {
        const ToolCatalog& catalog = m_workspace.catalog(server.name);
        if (!exemption.kind && catalog.state() == ToolCatalog::State::Ready &&
            catalog.find(exemption.tool) == nullptr) {
            exemption.unaffectedServers << server.name;
        }
    }
    const auto work = [exemption](const store::Home& home) { return exemption.plan(home); };
    m_workspace.queues().run(Queue::Store, work, reply);
}

void PolicyCommands::readTrustRequest(const store::LogRow& row, const Reply<Result<TrustRequest>>& reply) {
    const CatalogTool* tool = m_workspace.catalog(row.server).find(row.tool);
    // A call that names a destination sends its text there, unless it only reads.
    const bool onlyReads =
        row.tool.isEmpty() || (tool != nullptr && tool->assessment.category == risk::Category::Read);
    const auto work = [=](const store::Home& home) {
        return TrustRequest::read(home, row, onlyReads ? effects::TextUse::Query : effects::TextUse::Send);
    };
    m_workspace.queues().run(Queue::Reads, work, reply);
}

void PolicyCommands::planTrust(const TrustRequest& request, const Reply<Result<Amendment>>& reply) {
    const auto work = [request](const store::Home& home) { return request.plan(home); };
    m_workspace.queues().run(Queue::Store, work, reply);
}

void PolicyCommands::planAllowing(const RefusedHost& host, const Reply<Result<Amendment>>& reply) {
    const auto work = [host](const store::Home& home) { return host.planAllowing(home); };
    m_workspace.queues().run(Queue::Store, work, reply);
}

void PolicyCommands::amend(const Amendment& amendment, const Reply<>& reply) {
    const auto work = [amendment, now = m_workspace.now(),
                       &queues = m_workspace.queues()](store::Database& database) {
        return amendWithHistory(database, queues, amendment, now);
    };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

void PolicyCommands::trust(const TrustRequest& request, const Reply<>& reply) {
    const auto work = [request, now = m_workspace.now(),
                       &queues = m_workspace.queues()](store::Database& database) {
        return request.plan(database.home()).and_then([&](const Amendment& amendment) {
            return amendWithHistory(database, queues, amendment, now);
        });
    };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

void PolicyCommands::readHistory(const QString& path,
                                 const Reply<Result<std::vector<store::PolicyVersion>>>& reply) {
    const auto work = [path](store::Database& database) { return store::policyHistory(database, path); };
    m_workspace.queues().run(Queue::Reads, work, reply);
}

void PolicyCommands::readVersion(const QString& path, int number, const Reply<Result<StoredVersion>>& reply) {
    const auto work = [=](store::Database& database) {
        return policyInVersion(database, path, number).map([&](const policy::Policy& read) {
            return StoredVersion{number, read,
                                 policyInVersion(database, path, number - 1).value_or(policy::Policy())};
        });
    };
    m_workspace.queues().run(Queue::Reads, work, reply);
}

void PolicyCommands::readLimitUse(const QString& server, const policy::Limit& limit,
                                  const Reply<Result<std::vector<store::LimitUse>>>& reply) {
    const auto work = [=, now = m_workspace.now()](store::Database& database) {
        return store::limitUse(database, server, limit, now);
    };
    m_workspace.queues().run(Queue::Reads, work, reply);
}

void PolicyCommands::resetLimit(const QString& server, const policy::Limit& limit, const Reply<>& reply) {
    const auto work = [=](store::Database& database) { return store::resetLimit(database, server, limit); };
    m_workspace.queues().edit(Queue::Store, work, reply);
}

} // namespace toolsluice::gui
