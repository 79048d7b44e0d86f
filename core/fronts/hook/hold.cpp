#include "core/fronts/hook/hold.h"

#include <QEventLoop>

namespace toolsluice::hook {

HoldResult awaitAnswer(link::AppLink& app, const link::HeldCall& call, Duration timeout) {
    if (call.isTooLarge()) {
        return {link::HoldEnd::TooLarge};
    }
    if (!app.ask(call)) {
        return {link::HoldEnd::NoApp};
    }
    QEventLoop loop;
    std::optional<HoldResult> result;
    const auto endWith = [&](const HoldResult& first) {
        result = result.value_or(first);
        loop.quit();
    };
    QObject::connect(&app, &link::AppLink::answered, &loop, [&](const link::HoldAnswer& answer) {
        if (answer.logRowId == call.logRowId) {
            endWith({link::endAfter(answer.answer), answer.reason});
        }
    });
    QObject::connect(&app, &link::AppLink::appLost, &loop, [&] { endWith({link::HoldEnd::AppQuit}); });
    QTimer::singleShot(std::chrono::ceil<std::chrono::milliseconds>(std::max(timeout, Duration::zero())),
                       Qt::PreciseTimer, &loop, [&] { endWith({link::HoldEnd::Expired}); });
    loop.exec();
    app.stopAsking(call.logRowId);
    return result.value_or(HoldResult());
}

} // namespace toolsluice::hook
