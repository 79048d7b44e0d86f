#include "gui/servers/hook_status.h"

#include "core/base/text.h"
#include "gui/state/client_survey.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QLocale>

namespace toolsluice::gui {

namespace {

QString lastRunOf(const clients::FoundHook& hook) {
    return hook.lastRun ? HookWords::tr("Last ran %1")
                              .arg(QLocale().toString(localTime(hook.lastRun.value()), "d MMM yyyy, HH:mm"))
                        : HookWords::tr("Has not run yet");
}

HookWords wordsOfHookStatus(const clients::FoundHook& hook) {
    using Words = HookWords;
    const QString& name = hook.client->name;
    switch (hook.status) {
    case clients::HookStatus::Installed:
        return hook.lastRun ? Words{Tone::Good, "✓", {}, Words::tr("Protected")}
                            : Words{Tone::Warning, "○", Words::tr("Not run yet"), Words::tr("Installed")};
    case clients::HookStatus::Outdated:
        return {Tone::Danger, "✕", Words::tr("Outdated"), Words::tr("The hook is out of date")};
    case clients::HookStatus::NeedsTrust:
        return {Tone::Caution, "▲", Words::tr("Needs trust"),
                Words::tr("Waiting for your trust in %1").arg(name)};
    case clients::HookStatus::SwitchedOff:
        return {Tone::Danger, "✕", Words::tr("Skipped"), Words::tr("Hooks are switched off in %1").arg(name)};
    case clients::HookStatus::NotInstalled:
        break;
    }
    return {Tone::Caution, "▲", Words::tr("Off"), Words::tr("Not protected")};
}

} // namespace

HookWords HookWords::of(const clients::FoundHook* hook) {
    if (hook == nullptr) {
        return {Tone::Caution, "▲", tr("Off"), tr("The client was not found")};
    }
    HookWords words = wordsOfHookStatus(*hook);
    // For an outdated hook, its own advice names a command.
    words.advice = hook->status == clients::HookStatus::Outdated
                       ? tr("It was edited, or belongs to another copy of Toolsluice.")
                       : hook->toDo;
    if (hook->problem) {
        words = {Tone::Danger, "✕", tr("Failed"), tr("Its settings cannot be used"),
                 hook->problem.value().message};
    }
    if (hook->isInstalled()) {
        words.headline += " · " + lastRunOf(*hook);
    }
    return words;
}

HookStatusLink::HookStatusLink(ClientSurvey& survey, const QString& server) {
    QLabel* mark = plainLabel();
    QPushButton* link = makeButton({}, "hookStatus", ButtonStyle::Link);
    link->setToolTip(plainToolTip(tr("Show its hook on the Clients page")));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(3);
    row->addWidget(mark);
    row->addWidget(link);

    const auto refresh = [&survey, server, mark, link] {
        const HookWords words = HookWords::of(survey.hookOf(server));
        mark->setText(survey.hasLoaded() ? words.mark : QString());
        setTone(mark, words.tone);
        link->setText(survey.hasLoaded() ? words.headline : tr("Checking its hook…"));
        link->setAccessibleName(link->text());
    };
    connect(&survey, &ClientSurvey::changed, this, refresh);
    connect(&survey, &ClientSurvey::hookRan, this, refresh);
    connect(link, &QPushButton::clicked, this, &HookStatusLink::clientsRequested);
    refresh();
}

HookBanner::HookBanner(ClientSurvey& survey, const QString& server) {
    auto* banner = new Banner;
    banner->setObjectName("hookNotice");
    connect(banner->addButton(tr("Open Clients"), "openClients"), &QPushButton::clicked, this,
            &HookBanner::clientsRequested);
    auto* column = new QVBoxLayout(this);
    column->addWidget(banner);

    const auto refresh = [&survey, server, banner, column] {
        const clients::FoundHook* hook = survey.hookOf(server);
        const bool isFine =
            !survey.hasLoaded() || (hook != nullptr && hook->status == clients::HookStatus::Installed);
        column->setContentsMargins(isFine ? QMargins() : QMargins(18, 10, 18, 10));
        if (isFine) {
            banner->hide();
        } else if (const HookWords words = HookWords::of(hook); words.advice.isEmpty()) {
            banner->showMessage(Tone::Warning,
                                tr("This policy judges nothing while the client's hook is off."));
        } else {
            banner->showMessage(Tone::Warning, tr("This policy may not be in force. %1").arg(words.advice));
        }
    };
    connect(&survey, &ClientSurvey::changed, this, refresh);
    refresh();
}

} // namespace toolsluice::gui
