#include "gui/state/amendment.h"

#include "core/base/files.h"
#include "core/detect/masking.h"
#include "core/json/json.h"
#include "core/policy/compare/changes.h"
#include "core/policy/explain/describe.h"
#include "core/policy/format/reader.h"
#include "core/policy/format/writer.h"
#include "core/store/log/log_learning.h"
#include "core/store/policies/layer_files.h"
#include "core/store/policies/policy_files.h"
#include "core/store/policies/policy_watch.h"

#include <QFileInfo>

#include <algorithm>

namespace toolsluice::gui {

namespace {

bool isSamePolicyFile(const QString& one, const QString& other) {
    return QFileInfo(one).canonicalFilePath() == QFileInfo(other).canonicalFilePath();
}

QStringList serversThatExtend(const store::Config& config, const QString& path) {
    QStringList servers;
    const QMap<QString, QString> inUse = store::policiesInUse(config);
    for (auto each = inUse.begin(); each != inUse.end(); ++each) {
        const auto layers = store::loadPolicy(each.key()).and_then([&](const policy::Policy& own) {
            return store::sharedLayersOf(each.key(), own);
        });
        if (layers && std::ranges::any_of(*layers, [&](const policy::Layer& layer) {
                return isSamePolicyFile(layer.path, path);
            })) {
            servers << each.value();
        }
    }
    servers.removeDuplicates();
    return servers;
}

struct LayerNaming {
    QString name;
    QString audience;
};

LayerNaming wordsForLayer(const policy::Layer& layer, const CallToLearn& call, const store::Home& home,
                          const store::Config& config) {
    if (layer.kind == policy::LayerKind::Own) {
        const QString name = QFileInfo(call.policyPath).completeBaseName();
        return {Amendment::tr("the policy “%1” of %2").arg(name, call.server),
                Amendment::tr("The policy “%1” changes at once, for every client that uses it.").arg(name)};
    }
    if (layer.path == home.machinePolicyPath()) {
        return {Amendment::tr("the policy for every server"),
                Amendment::tr("This changes the policy for every server (machine.json), so it affects all "
                              "your servers and their clients, and not only %1.")
                    .arg(call.server)};
    }
    const QString users = layer.kind == policy::LayerKind::Machine
                              ? Amendment::tr("every server")
                              : serversThatExtend(config, layer.path).join(", ");
    const QString name = QFileInfo(layer.path).fileName();
    return {
        Amendment::tr("the shared file %1").arg(name),
        Amendment::tr("This changes the shared file %1, so it affects every policy that extends it (here: "
                      "%2), and everyone with whom you share it.")
            .arg(layer.path, users.isEmpty() ? call.server : users)};
}

} // namespace

CallToLearn CallToLearn::of(const store::LogRow& row) {
    return {row.server, row.policyPath, store::callLineOf(row)};
}

CallToLearn CallToLearn::of(const link::HeldCall& call) {
    const detect::MaskedArguments masked =
        detect::maskArguments(parseJson(call.arguments).value_or(Json::object()));
    return {call.server,
            call.policyPath,
            {.tool = call.isToolCall ? call.tool : QString(),
             .arguments = SharedJson(parseJson(masked.json).value_or(Json::object())),
             .redacted = masked.redacted,
             .cwd = call.project,
             .isResourceRead = !call.isToolCall}};
}

Amendment Amendment::reversed() const {
    Amendment back = *this;
    for (File& file : back.files) {
        std::swap(file.before, file.after);
        std::swap(file.trial.before.value(), file.trial.after);
    }
    return back;
}

bool Amendment::loosens() const {
    return std::ranges::any_of(files, [](const File& file) {
        // The roles that a guardrail needs are no reason to pass it over for a weaker rule.
        policy::Policy after = file.trial.after;
        after.roles = file.trial.before.value().roles;
        return policy::countLooser(changesBetween(*file.trial.before, after)) > 0;
    });
}

Result<Amendment> Amendment::plan(const store::Home& home, const CallToLearn& call,
                                  const policy::AmendRequest& request) {
    QMap<QString, QByteArray> contents;
    const store::PolicyReader read = [&](const QString& path) {
        return readFile(path, policy::maxPolicyBytes)
            .and_then([&](const QByteArray& bytes) -> Result<policy::CompiledPolicy> {
                contents[path] = bytes;
                const policy::ReadResult parsed = policy::readPolicy(bytes);
                if (!parsed) {
                    return failure(tr("Correct %1 first. %2").arg(path, parsed.error().message));
                }
                return policy::CompiledPolicy(parsed->policy);
            });
    };
    const store::Config config = store::readConfig(home).value_or(store::Config());
    const Result<policy::Layers> layers = read(call.policyPath).and_then([&](const auto& own) {
        return store::layersAround(home, call.policyPath, own, read);
    });
    const Result<policy::Amended> amended = layers.and_then([&](const policy::Layers& all) {
        return policy::amend(all, store::withEnvironment(call.line, config, call.server), request);
    });
    if (!amended) {
        return failure(amended.error());
    }
    Amendment amendment{.choices = amended->choices,
                        .notes = amended->notes,
                        .reachesOtherTools = amended->reachesOtherTools,
                        .ignoresArguments = amended->ignoresArguments};
    for (const auto& [layer, after] : amended->edits) {
        const QString path = layer.kind == policy::LayerKind::Own ? call.policyPath : layer.path;
        if (std::ranges::any_of(layers->all(), [&path](const policy::Layer& each) {
                return each.kind == policy::LayerKind::Managed && isSamePolicyFile(each.path, path);
            })) {
            return failure(
                tr("%1 is your organisation's policy, and Toolsluice never edits that.").arg(path));
        }
        // One file can be in force twice, as when machine.json extends it too.
        if (std::ranges::any_of(amendment.files,
                                [&path](const File& each) { return isSamePolicyFile(each.path, path); })) {
            continue;
        }
        const LayerNaming words = wordsForLayer(layer, call, home, config);
        amendment.files.push_back({path,
                                   contents[path],
                                   policy::writePolicy(after),
                                   words.name,
                                   {call.server, path, after, layer.policy.policy()}});
        amendment.audience << words.audience;
        amendment.reachesOtherServers = amendment.reachesOtherServers || layer.kind != policy::LayerKind::Own;
    }
    return amendment;
}

Result<> Amendment::write() const {
    for (const File& file : files) {
        const Result<QByteArray> bytes = readFile(file.path, policy::maxPolicyBytes);
        if (!bytes) {
            return failure(bytes.error());
        }
        if (*bytes != file.before) {
            return failure(tr("%1 has been changed since, so it was left as it is.").arg(file.path));
        }
    }
    const auto put = [](const QString& path, const QByteArray& bytes) {
        if (const policy::ReadResult read = policy::readPolicy(bytes)) {
            store::noteOwnPolicyWrite(path, policy::writePolicy(read->policy));
        }
        return writeFileAtomically(path, bytes, NewFileAccess::OwnerOnly);
    };
    for (auto file = files.begin(); file != files.end(); ++file) {
        if (Result<> written = put(file->path, file->after); !written) {
            // Half an edit is one that nobody agreed to.
            std::for_each(files.begin(), file,
                          [&](const File& done) { std::ignore = put(done.path, done.before); });
            return written;
        }
    }
    return {};
}

} // namespace toolsluice::gui
