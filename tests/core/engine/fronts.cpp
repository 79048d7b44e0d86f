#include "tests/core/engine/fronts.h"

#include "core/engine/engine.h"
#include "core/fronts/http/http_front.h"
#include "core/gateway/test_call.h"
#include "core/json/json.h"
#include "core/mcp/client/client_connection.h"
#include "core/platform/followed_path.h"

#include <future>

namespace toolsluice::test {

namespace {

/// The engine by itself, as a program with no protocol uses it: a new one for each call, on a thread that has
/// no event loop.
class BareEngine : public TestedFront {
public:
    BareEngine(const ScriptedHome& home, Approver approver) : m_home(home), m_approver(std::move(approver)) {}

    bool call(const QString& method, const QString& tool, const Json& arguments) override {
        engine::Call call{.method = method, .tool = tool, .arguments = SharedJson(arguments)};
        if (tool.isEmpty()) {
            call.kind = method == "prompts/get" ? engine::CallKind::Prompt : engine::CallKind::Resource;
        }
        return std::async(std::launch::async, [&] { return judge(call); }).get();
    }

    bool raises(link::AlertKind kind) override {
        return std::ranges::any_of(m_alerts,
                                   [&](const auto& each) { return each.alert && each.alert->kind == kind; });
    }

private:
    bool judge(engine::Call call) {
        engine::Storage storage(m_home.home());
        const auto offered =
            readToolList(json(contentOf(m_home.scratch().path("heard.tools"))).at(0)).value();
        const auto review =
            store::reviewTools(storage.database(), "scripted", offered, storage.now()).value();
        std::ranges::copy_if(review.changes, std::back_inserter(call.listed.changes),
                             [&](const store::ToolChange& each) { return each.changed.name == call.tool; });

        engine::Engine engine(storage, {.server = "scripted",
                                        .grant = testedGrant,
                                        .environment = {.resolvePath = platform::resolvePath}});
        engine::Judgement judgement = engine.judge(call);
        if (judgement.hold) {
            const QMap<link::Answer, link::HoldEnd> ends{
                {link::Answer::AllowOnce, link::HoldEnd::Allowed},
                {link::Answer::AllowForAWhile, link::HoldEnd::AllowedForAWhile}};
            judgement = engine.endHold(call, judgement, ends.value(m_approver(), link::HoldEnd::Denied));
        }
        m_alerts = judgement.alerts;
        return judgement.isAllowed();
    }

    const ScriptedHome& m_home;
    Approver m_approver;
    std::vector<engine::AlertUpdate> m_alerts;
};

/// A front whose prompts and alerts go to the app.
class FrontWithApp : public TestedFront {
public:
    FrontWithApp(const ScriptedHome& home, const Approver& approver) : m_app(home.home()) {
        m_app.listen().value();
        QObject::connect(
            &m_app, &link::AppListener::callHeld, &m_app,
            [this, approver](const link::HeldCall& call) { m_app.answer(call.logRowId, approver()); });
        QObject::connect(&m_app, &link::AppListener::alertRaised, &m_app,
                         [this](const link::Alert& alert) { m_alerts << alert.kind; });
    }

    bool raises(link::AlertKind kind) override {
        return eventually([&] { return m_alerts.contains(kind); });
    }

private:
    link::AppListener m_app;
    QList<link::AlertKind> m_alerts;
};

/// A real client of `toolsluice run`, or of the HTTP endpoint.
class McpFront : public FrontWithApp {
public:
    McpFront(const QString& name, const ScriptedHome& home, const QString& token, const Approver& approver)
        : FrontWithApp(home, approver) {
        mcp::ServerSource source =
            mcp::CommandSource{.program = toolsluicePath(),
                               .arguments = {"run", "--home", home.scratch().home(), "--server", "scripted",
                                             "--grant", testedGrant}};
        if (name != "stdio") {
            m_endpoint = std::make_unique<gateway::HttpFront>(home.home(), gateway::HttpOptions());
            source = mcp::UrlSource{.url = gateway::endpointUrl(m_endpoint->listen().value(), "scripted"),
                                    .headers = {{"Authorization", "Bearer " + token}}};
        }
        m_client = std::make_unique<mcp::ClientConnection>(mcp::makeUpstream(source),
                                                           std::chrono::milliseconds(timeoutMs));
        bool hasTried = false;
        m_client->open(name == "modern-http" ? mcp::Era::Modern : mcp::Era::Legacy,
                       [&](const auto&) { hasTried = true; });
        if (!eventually([&] { return hasTried; })) {
            qFatal("The front never answered.");
        }
    }

    bool call(const QString& method, const QString& tool, const Json& arguments) override {
        Json params = tool.isEmpty() ? arguments : Json{{"name", tool}, {"arguments", arguments}};
        if (method == "prompts/get") {
            params["name"] = "p";
        }
        std::optional<bool> wasLetThrough;
        m_client->request(method, compactJson(params), [&](const mcp::ClientConnection::Reply& reply) {
            wasLetThrough = reply && boolMember(**reply, "isError") != true;
        });
        return eventually([&] { return wasLetThrough.has_value(); }) && *wasLetThrough;
    }

private:
    std::unique_ptr<gateway::HttpFront> m_endpoint;
    std::unique_ptr<mcp::ClientConnection> m_client;
};

/// The app's "Send a test call".
class TestCallFront : public FrontWithApp {
public:
    TestCallFront(const ScriptedHome& home, const Approver& approver)
        : FrontWithApp(home, approver), m_home(home.home()) {}

    bool carries(const QString& method) const override { return method == "tools/call"; }

    bool call(const QString& /*method*/, const QString& tool, const Json& arguments) override {
        gateway::TestCall call(m_home, {"scripted", tool, compactJson(arguments), testedGrant});
        std::optional<bool> wasLetThrough;
        QObject::connect(&call, &gateway::TestCall::finished, &call,
                         [&](const auto& outcome) { wasLetThrough = outcome && !outcome->isError; });
        call.start();
        return eventually([&] { return wasLetThrough.has_value(); }) && *wasLetThrough;
    }

private:
    store::Home m_home;
};

} // namespace

std::unique_ptr<TestedFront> openFront(const QString& name, const ScriptedHome& home, const QString& token,
                                       const TestedFront::Approver& approver) {
    if (name == "engine") {
        return std::make_unique<BareEngine>(home, approver);
    }
    if (name == "test-call") {
        return std::make_unique<TestCallFront>(home, approver);
    }
    return std::make_unique<McpFront>(name, home, token, approver);
}

} // namespace toolsluice::test
