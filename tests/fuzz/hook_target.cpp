#include "core/fronts/hook/hook_protocol.h"
#include "core/json/json.h"
#include "tests/fuzz/targets.h"

namespace toolsluice::fuzz {

void fuzzHook(const QByteArray& input) {
    using enum clients::HookDialect;
    for (const clients::HookDialect dialect : {Claude, Gemini, Copilot, Opencode, Cursor}) {
        const auto event = hook::parseEvent(dialect, input);
        const hook::Event* call = event && event->has_value() ? &event->value() : nullptr;
        expect(call == nullptr || (!call->tool.isEmpty() && call->arguments->is_object()),
               "a call has a tool and an object of arguments");
        // Most clients run the call if they cannot read the answer.
        const QString reason = call != nullptr ? call->tool : toQString(input);
        expect(parseJson(hook::answerToDeny(dialect, reason)).has_value(), "a denial is JSON");
    }
}

} // namespace toolsluice::fuzz
