#include "gui/approvals/always_allow.h"

#include "core/base/text.h"
#include "core/detect/masking.h"
#include "core/engine/path_resolver.h"
#include "core/json/json.h"
#include "core/policy/explain/describe.h"
#include "core/policy/learn/amend.h"
#include "gui/approvals/answer_buttons.h"
#include "gui/state/workspace.h"
#include "gui/widgets/prompts.h"

namespace toolsluice::gui {

namespace {

struct AlwaysEdit {
    QString path;
    policy::Policy before;
    policy::Policy after;
};

/// Made from the masked arguments, so that no secret is written into a policy.
Result<AlwaysEdit> editThatAllows(const Workspace& workspace, const link::HeldCall& call) {
    const detect::MaskedArguments masked =
        detect::maskArguments(parseJson(call.arguments).value_or(Json::object()));
    const policy::CallLine line{.tool = call.tool,
                                .arguments = SharedJson(parseJson(masked.json).value_or(Json::object())),
                                .redacted = masked.redacted};
    const store::Server* server = workspace.config().findKnownServer(call.server);
    const bool isRemote = server != nullptr && server->isRemote();
    const policy::AmendRequest request{.resolvePath =
                                           isRemote ? policy::PathResolver() : engine::resolveLocalPath};
    return PolicyCommands::load(call.policyPath).and_then([&](const policy::Policy& before) {
        return policy::amend(before, line, request).map([&](const policy::Policy& after) {
            return AlwaysEdit{call.policyPath, before, after};
        });
    });
}

QString describeAlwaysEdit(const AlwaysEdit& edit) {
    QStringList lines;
    for (const policy::PolicyChange& change : policy::changesBetween(edit.before, edit.after)) {
        lines << visibleText(change.sentence);
    }
    return AnswerButtons::tr(
               "%1\n\nThis changes %2 for every client that uses it, and allows the waiting call.")
        .arg(lines.join('\n'), edit.path);
}

} // namespace

bool canAllowAlways(const link::HeldCall& call) {
    return policy::addressOf(call.rule).has_value();
}

void offerToAllowAlways(Workspace& workspace, qint64 logRowId, QWidget* parent) {
    const link::HeldCall* call = workspace.link().findHeldCall(logRowId);
    if (call == nullptr) {
        return;
    }
    const QString failed = AnswerButtons::tr("The policy was not changed");
    const Result<AlwaysEdit> edit = editThatAllows(workspace, *call);
    if (!edit) {
        tell(parent, failed, edit.error().message);
        return;
    }
    if (edit->after == edit->before) {
        workspace.link().answer(logRowId, link::Answer::AllowOnce);
        return;
    }
    const auto allow = [&workspace, logRowId, parent, failed](const Result<>& saved) {
        if (saved) {
            workspace.link().answer(logRowId, link::Answer::AllowOnce);
        } else {
            tell(parent, failed, saved.error().message);
        }
    };
    const auto apply = [&workspace, parent, edit, allow] {
        workspace.policies().widen(edit->path, edit->before, edit->after, {parent, allow});
    };
    ask(parent, AnswerButtons::tr("Always allow calls like this?"), describeAlwaysEdit(*edit),
        {{AnswerButtons::tr("Change policy and allow"), "confirmAlways", ButtonStyle::Primary, apply}});
}

} // namespace toolsluice::gui
