#include "core/fronts/hook/hook_front.h"

#include "core/effects/built_in_tools.h"
#include "core/engine/engine.h"
#include "core/fronts/hook/hold.h"
#include "core/fronts/hook/routing.h"
#include "core/gateway/announce.h"
#include "core/json/json.h"
#include "core/mcp/wire/replies.h"
#include "core/platform/followed_path.h"
#include "core/store/config/built_in_servers.h"
#include "core/store/config/local_environment.h"
#include "core/store/log/log_upkeep.h"
#include "core/store/tools/called_tools.h"
#include "core/store/tools/tool_snapshots.h"

#include <QDeadlineTimer>
#include <QDir>

namespace toolsluice::hook {

namespace {

/// A hook that was installed by hand, or whose server was removed, gets the recommended policy.
Result<store::Server> serverOf(engine::Storage& storage, const Caller& caller) {
    const clients::Client& client = *caller.client;
    const auto find = [&] {
        return storage.config().current().map([&](const std::shared_ptr<const store::Config>& config) {
            const store::Server* server = store::findBuiltInServer(*config, client.id);
            return server != nullptr ? *server : store::Server{.recommendsOnFirstContact = true};
        });
    };
    Result<store::Server> server = find();
    if (!server || !server->recommendsOnFirstContact) {
        return server;
    }
    const store::BuiltIn builtIn = server->builtIn.value_or(store::BuiltIn{client.id});
    return store::addBuiltInServer(storage.home(), builtIn, client.name).and_then(find);
}

engine::Access accessOf(const store::Server& server, const Caller& caller, const Event& event,
                        const QString& bareName) {
    const QString project = projectFolderOf(caller, event);
    effects::Environment environment =
        store::environmentOf(server, QDir::cleanPath(QDir(project).absoluteFilePath(event.folder)));
    environment.project = store::localProjectIn(platform::resolvePath(project).value_or(project));
    environment.bareToolName = bareName;
    return {.server = server.name,
            .grant = caller.client->name,
            .session = event.session,
            .hasOwnLimits = !event.session.isEmpty(),
            .environment = std::move(environment),
            .clientProcess = caller.process,
            .seesResults = false};
}

/// Someone who only has hooks runs no gateway that would prune the log.
void pruneIfDue(engine::Storage& storage, qint64 rowId, std::optional<Instant> lastRun) {
    constexpr qint64 rowsBetweenPrunings = 250;
    const Instant now = storage.now();
    if (rowId != 0 &&
        (rowId % rowsBetweenPrunings == 0 || (lastRun && now - *lastRun > std::chrono::hours(1)))) {
        const QDeadlineTimer limit(std::chrono::milliseconds(50));
        std::ignore = store::keepLog(storage.database(), now, [&] { return limit.hasExpired(); });
    }
}

/// One event on its way through the engine.
class HookCall {
public:
    HookCall(engine::Storage& storage, const store::Server& server, const Caller& caller, const Event& event,
             const QString& bareName = {})
        : m_storage(storage), m_engine(storage, accessOf(server, caller, event, bareName)),
          m_app(storage.home(), link::AppLink::Reach::RunningApp), m_session{m_engine.access().session,
                                                                             server.name, caller.client->name,
                                                                             link::Front::Hook},
          m_call{.tool = event.tool, .arguments = event.arguments} {}

    engine::Judgement judge(Instant latestEnd) {
        const effects::BuiltInTools& tools = *m_engine.access().environment.builtInTools;
        const effects::BuiltInTool* known = tools.find(m_call.tool);
        m_call.argumentsText = compactJson(*m_call.arguments);
        m_call.listed.definition =
            known != nullptr ? std::optional(tools.definitionOf(*known)) : std::nullopt;
        const QString& bareName = m_engine.access().environment.bareToolName;
        if (!bareName.isEmpty()) {
            m_call.listed.definition = store::calledTool(m_call.tool, bareName, *m_call.arguments);
            m_call.listed.definition->builtInOf = tools.client();
        }
        engine::Judgement judgement = publish(m_engine.judge(m_call));
        if (judgement.hold) {
            link::HeldCall prompt = judgement.hold->prompt;
            prompt.deadline = std::min(prompt.deadline, latestEnd);
            const HoldResult result = awaitAnswer(m_app, prompt, prompt.deadline - m_storage.now());
            judgement = publish(m_engine.endHold(m_call, judgement, result.end, result.reason));
        }
        if (known == nullptr && judgement.logRowId != 0) {
            // It only lets the app list the tool.
            std::ignore = store::noteNewBuiltInTool(m_storage.database(), m_session.server, m_call.tool,
                                                    *m_call.arguments, m_storage.now(), bareName);
        }
        const bool exposes = known == nullptr || known->exposes || judgement.origin.namesHost;
        return judgement.isAllowed() && exposes ? publish(m_engine.expose(judgement)) : judgement;
    }

    void refuse(const QString& message) {
        publish(m_engine.log(m_call, engine::denialBy(engine::builtin::refusedMessage, message)));
    }

    const QStringList& alerts() const { return m_alerts; }

private:
    engine::Judgement publish(engine::Judgement judgement) {
        for (const auto& [subject, alert] : std::exchange(judgement.alerts, {})) {
            if (alert && m_app.raiseAlert(subject, *alert)) {
                m_alerts << alert->message;
            }
        }
        gateway::announce(m_app, m_session, m_call.tool.isEmpty() ? m_call.method : m_call.tool, judgement);
        return judgement;
    }

    engine::Storage& m_storage;
    engine::Engine m_engine;
    link::AppLink m_app;
    link::LiveSession m_session;
    engine::Call m_call;
    QStringList m_alerts;
};

} // namespace

Result<Answer> answerEvent(engine::Storage& storage, const Caller& caller, const Result<QByteArray>& input) {
    const Instant start = storage.now();
    const clients::Client& client = *caller.client;
    const clients::HookDialect dialect = client.hook.value().dialect;
    const Result<store::Server> server = serverOf(storage, caller);
    if (!server) {
        return failure(server.error());
    }
    const Result<std::optional<Event>> event = input.and_then(std::bind_front(parseEvent, dialect));
    if (!event) {
        const QString message =
            QString("The hook's input is not a tool call of %1. %2").arg(client.name, event.error().message);
        HookCall(storage, *server, caller, {}).refuse(message);
        return failure(message);
    }
    if (!*event || isJudgedByCursorsHook(storage, caller, **event)) {
        return Answer();
    }
    const std::optional<Instant> lastRun = store::lastHookRun(storage.home(), client.id);
    // The time only informs the user. A folder that cannot be written denies the call below.
    std::ignore = store::noteHookRun(storage.home(), client.id, start);
    const clients::McpRoute route = routeOf(storage, caller, **event);
    if (route.passesGateway) {
        return Answer{answerToPass(dialect)};
    }

    HookCall call(storage, *server, caller, **event, route.bareName);
    const engine::Judgement judgement = call.judge(start + longestHold);
    pruneIfDue(storage, judgement.logRowId, lastRun);
    storage.database().keepShortJournal();
    if (!judgement.isAllowed() && client.hook->deniesByStatus) {
        return failure(mcp::denialText(judgement.decision.message));
    }
    return Answer{judgement.isAllowed() ? answerToPass(dialect)
                                        : answerToDeny(dialect, mcp::denialText(judgement.decision.message)),
                  call.alerts()};
}

} // namespace toolsluice::hook
