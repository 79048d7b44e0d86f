#include "gui/pages/clients/client_cards.h"

#include "core/base/text.h"
#include "gui/pages/clients/hook_card.h"
#include "gui/state/short_paths.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"
#include "gui/widgets/prompts.h"

#include <QBoxLayout>

namespace toolsluice::gui {

namespace {

QLabel* statusLabel(const QString& subject, const clients::FoundServer& found) {
    const auto make = [&](const QString& text, Tone tone) {
        const QString note = found.entry.isDisabled ? ClientCards::tr(" (switched off)") : QString();
        QLabel* label = plainLabel(text.arg(visibleText(shortened(subject, 40))) + note);
        setTone(label, tone);
        return label;
    };
    switch (found.status) {
    case clients::Status::Protected:
        return make(ClientCards::tr("✓ %1: protected"), Tone::Good);
    case clients::Status::Unprotected:
        return make(ClientCards::tr("▲ %1: not protected"), Tone::Caution);
    case clients::Status::Moved:
        return make(ClientCards::tr("✕ %1: points to an old Toolsluice"), Tone::Danger);
    case clients::Status::CutOff:
        return make(ClientCards::tr("✕ %1: access removed"), Tone::Danger);
    case clients::Status::Shadowed:
        return make(ClientCards::tr("▲ %1: wrapped, but not protected"), Tone::Danger);
    case clients::Status::Unsupported:
        break;
    }
    return make(ClientCards::tr("▲ %1: cannot be protected"),
                found.entry.isDisabled ? Tone::Neutral : Tone::Caution);
}

QString titleOfFile(const clients::ConfigFile& file) {
    switch (file.origin) {
    case clients::Origin::Plugin:
        return ClientCards::tr("%1 · plugin").arg(file.client->name);
    case clients::Origin::Administrator:
        return ClientCards::tr("%1 · administrator").arg(file.client->name);
    case clients::Origin::User:
        break;
    }
    return file.client->name;
}

QLabel* elidedLine(const QString& text, TextStyle style) {
    auto* label = new ElidedLabel(style, Qt::ElideMiddle);
    label->setText(visibleText(text));
    return label;
}

QLabel* reasonLine(const QString& reason) {
    QLabel* label = paragraph(visibleText(withShortPaths(reason)), TextStyle::Caption);
    label->setIndent(14);
    return label;
}

void addIfAny(QLayout* layout, QWidget* widget) {
    if (widget != nullptr) {
        layout->addWidget(widget);
    }
}

} // namespace

ClientCards::ClientCards(ClientSurvey& survey, QWidget* parent)
    : QWidget(parent), m_survey(survey), m_servers(makeCardList()), m_files(makeCardList()) {
    QFrame* panel = makeSurface(Surface::Panel);
    auto* inner = new QVBoxLayout(panel);
    inner->setContentsMargins(1, 0, 0, 0);
    inner->addWidget(m_files);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(m_servers, 3);
    row->addWidget(panel, 2);
    connect(&survey, &ClientSurvey::changed, this, &ClientCards::refill);
    refill();
}

QList<QWidget*> ClientCards::hookCards() {
    const auto former = std::exchange(m_hookCards, {});
    QList<QWidget*> cards;
    if (!m_survey.hooks().empty()) {
        cards << (m_hookCards[nullptr] = former.isEmpty() ? makeHooksHeading() : former.value(nullptr));
    }
    for (const clients::FoundHook& hook : m_survey.hooks()) {
        QWidget*& card = m_hookCards[hook.client] = former.value(hook.client);
        if (card == nullptr) {
            auto* made = new HookCard(m_survey, *hook.client);
            connect(made, &HookCard::changeRequested, this, &ClientCards::hookChangeRequested);
            connect(made, &HookCard::serverRequested, this, &ClientCards::serverRequested);
            card = made;
        }
        cards << card;
    }
    return cards;
}

void ClientCards::refill() {
    QList<QWidget*> servers{plainLabel(tr("MCP servers"), TextStyle::Section)};
    servers.first()->setContentsMargins(0, m_survey.hooks().empty() ? 0 : 12, 0, 0);
    for (const SharedServer& server : groupByServer(m_survey.files())) {
        servers << makeServerCard(server);
    }
    if (servers.size() == 1) {
        servers << paragraph(tr("These clients list no server that can be protected. Servers that you add to "
                                "them will appear here."),
                             TextStyle::Muted);
    }
    setCards(m_servers, hookCards() + servers);

    QList<QWidget*> files{plainLabel(tr("MCP configs"), TextStyle::Section)};
    for (const clients::FoundFile& file : m_survey.files()) {
        files << makeFileCard(file);
    }
    if (m_survey.files().empty()) {
        files << paragraph(tr("None was found."), TextStyle::Muted);
    }
    for (const QString& path : m_survey.setting().places.added) {
        files << makePlaceRow(path);
    }
    setCards(m_files, files);
}

QWidget* ClientCards::makeActionButton(clients::Action action, const QString& subject,
                                       const ServerChoice& choice, bool isLink) {
    if (m_survey.select(action, choice).empty()) {
        return nullptr;
    }
    const bool protects = action == clients::Action::Protect;
    QPushButton* button =
        makeButton(protects ? tr("Protect…") : tr("Restore…"), (protects ? "protect:" : "restore:") + subject,
                   isLink ? ButtonStyle::Link : ButtonStyle::Normal);
    button->setAccessibleName((protects ? tr("Protect %1") : tr("Restore %1")).arg(subject));
    connect(button, &QPushButton::clicked, this,
            [this, action, choice] { emit changeRequested(action, choice); });
    return button;
}

QWidget* ClientCards::makeServerCard(const SharedServer& server) {
    const QString name = server.name;
    const clients::FoundServer& first = server.uses.front().found;
    auto* text = new QVBoxLayout;
    text->setSpacing(4);
    text->addWidget(elidedLine(name, TextStyle::Strong));
    if (first.entry.source) {
        text->addWidget(elidedLine(mcp::displayText(*first.entry.source), TextStyle::Caption));
    }
    auto* uses = new FlowLayout(nullptr, 12);
    for (const SharedServer::Use& use : server.uses) {
        uses->addWidget(statusLabel(use.file.client->name, use.found));
    }
    text->addLayout(uses);
    for (const SharedServer::Use& use : server.uses) {
        if (use.found.update) {
            text->addLayout(makeUpdateLine(use));
        }
    }

    QFrame* card = makeSurface(Surface::Card);
    card->setObjectName("serverCard:" + name);
    auto* row = new QHBoxLayout(card);
    row->setContentsMargins(12, 10, 12, 10);
    row->setSpacing(10);
    row->addLayout(text, 1);
    const ServerChoice choice = [name](const auto& /*file*/, const auto& found) {
        return found.server == name;
    };
    addIfAny(row, makeActionButton(clients::Action::Restore, name, choice, true));
    addIfAny(row, makeActionButton(clients::Action::Protect, name, choice, false));
    if (first.isRegistered) {
        QPushButton* open = makeButton(tr("Policy"), "openPolicy:" + name);
        connect(open, &QPushButton::clicked, this, [this, name] { emit serverRequested(name); });
        row->addWidget(open);
    }
    return card;
}

QLayout* ClientCards::makeUpdateLine(const SharedServer::Use& use) {
    QLabel* text = paragraph(
        tr("▲ %1 starts it with another command or URL than the one set here.").arg(use.file.client->name),
        TextStyle::Caption);
    setTone(text, Tone::Warning);
    QPushButton* update = makeButton(tr("Update…"), "update:" + use.found.server, ButtonStyle::Link);
    const ServerChoice choice = [path = use.file.path, entry = use.found.entry.path](const auto& file,
                                                                                     const auto& found) {
        return file.file.path == path && found.entry.path == entry;
    };
    connect(update, &QPushButton::clicked, this, [this, choice, edit = use.found.update.value()] {
        emit changeRequested(clients::Action::Update, choice, edit);
    });
    auto* line = new QHBoxLayout;
    line->addWidget(text, 1);
    line->addWidget(update);
    return line;
}

QWidget* ClientCards::makeFileCard(const clients::FoundFile& file) {
    const clients::Client& client = *file.file.client;
    const ServerChoice choice = [path = file.file.path](const auto& other, const auto& /*found*/) {
        return other.file.path == path;
    };
    auto* heading = new QHBoxLayout;
    heading->setSpacing(10);
    heading->addWidget(plainLabel(titleOfFile(file.file), TextStyle::Strong), 1);
    addIfAny(heading, makeActionButton(clients::Action::Restore, "client:" + client.id, choice, true));
    addIfAny(heading, makeActionButton(clients::Action::Protect, "client:" + client.id, choice, true));

    QFrame* card = makeSurface(Surface::Card);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(12, 10, 12, 10);
    column->setSpacing(4);
    column->addLayout(heading);
    column->addWidget(elidedLine(withShortPaths(file.file.path), TextStyle::Caption));
    for (const clients::FoundServer& found : file.servers) {
        column->addWidget(statusLabel(found.entry.name, found));
        const QString& folder = found.entry.projectFolder;
        const QString project = folder.isEmpty() ? QString() : tr("Only in %1").arg(folder);
        for (const QString& reason : {project, found.entry.obstacle, found.warning}) {
            if (!reason.isEmpty()) {
                column->addWidget(reasonLine(reason));
            }
        }
    }
    if (!file.warning.isEmpty()) {
        column->addWidget(reasonLine(file.warning));
    }
    if (file.problem) {
        QLabel* problem = paragraph(visibleText(withShortPaths(file.problem->message)));
        setTone(problem, Tone::Danger);
        column->addWidget(problem);
    } else if (file.servers.empty()) {
        column->addWidget(plainLabel(tr("No servers"), TextStyle::Muted));
    }
    if (file.isTrackedByGit) {
        column->addWidget(paragraph(tr("Git tracks this file, so it is changed only if you choose it."),
                                    TextStyle::Caption));
    }
    // It is said once for each client.
    const auto first = std::ranges::find(m_survey.files(), &client,
                                         [](const clients::FoundFile& each) { return each.file.client; });
    if (!client.blindSpot.isEmpty() && &*first == &file) {
        column->addWidget(paragraph(client.blindSpot, TextStyle::Caption));
    }
    return card;
}

QWidget* ClientCards::makePlaceRow(const QString& path) {
    QPushButton* forget = makeButton(tr("Stop looking"), "forgetPlace", ButtonStyle::Link);
    const auto report = [this](const Result<>& forgotten) {
        if (!forgotten) {
            tell(this, tr("It was not removed"), forgotten.error().message);
        }
    };
    connect(forget, &QPushButton::clicked, this, [this, path, report] {
        m_survey.workspace().settings().setClientPlace(path, false, {this, report});
    });
    auto* line = new QWidget;
    auto* row = new QHBoxLayout(line);
    row->setContentsMargins(2, 0, 2, 0);
    row->addWidget(elidedLine(tr("Added: %1").arg(withShortPaths(path)), TextStyle::Caption), 1);
    row->addWidget(forget);
    return line;
}

} // namespace toolsluice::gui
