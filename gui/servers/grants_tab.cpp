#include "gui/servers/grants_tab.h"

#include "core/base/text.h"
#include "gui/review/change_review.h"
#include "gui/servers/connect_dialog.h"
#include "gui/state/built_in.h"
#include "gui/state/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/prompts.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDateTime>
#include <QMenu>
#include <QScrollArea>

namespace toolsluice::gui {

namespace {

QString lastUseText(const std::optional<Instant>& time) {
    return time ? GrantsTab::tr("Last used %1").arg(QLocale().toString(localTime(*time), "d MMM yyyy, HH:mm"))
                : GrantsTab::tr("No call in the log");
}

QLabel* accessLabel(const store::Grant& grant, bool isBuiltIn) {
    QLabel* label = plainLabel(grant.isRevoked             ? GrantsTab::tr("✕ Revoked")
                               : isBuiltIn                 ? GrantsTab::tr("Through its hook")
                               : grant.tokenHash.isEmpty() ? GrantsTab::tr("Stdio")
                                                           : GrantsTab::tr("Stdio, or URL and token"),
                               TextStyle::Caption);
    setTone(label, grant.isRevoked ? Tone::Danger : Tone::Neutral);
    return label;
}

} // namespace

GrantsTab::GrantsTab(Workspace& workspace, GatewayController& gateway, QString server, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_gateway(gateway), m_server(std::move(server)),
      m_isBuiltIn(builtInClientName(workspace.config(), m_server).has_value()), m_cards(makeCardList()) {
    QPushButton* add = makeButton(tr("Add a client…"), "addGrant");
    connect(add, &QPushButton::clicked, this, [this] { openConnectDialog({}); });
    auto* intro = new QHBoxLayout;
    intro->setContentsMargins(18, 14, 18, 0);
    intro->addWidget(
        paragraph(m_isBuiltIn
                      ? tr("Only their own client calls these tools. You can observe it, give it another "
                           "policy, or revoke its access.")
                      : tr("A grant is one client's access to this server. Each has its own limits, and can "
                           "have its own policy."),
                  TextStyle::Muted),
        1);
    intro->addWidget(add);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addLayout(intro);
    column->addWidget(m_cards, 1);
    add->setHidden(m_isBuiltIn);

    connect(&workspace, &Workspace::configChanged, this, &GrantsTab::refill);
    connect(&workspace.link(), &link::AppListener::logChanged, this, &GrantsTab::showLastUses);
}

void GrantsTab::showEvent(QShowEvent* /*event*/) {
    // The log may have been cleared meanwhile.
    m_lastUses.clear();
    refill();
}

void GrantsTab::refill() {
    if (!isVisible()) {
        return;
    }
    const auto policies = m_workspace.policies().list(m_server);
    m_useLabels.clear();
    QList<QWidget*> cards;
    for (const store::Grant& grant : m_workspace.config().grantsOf(m_server)) {
        cards << makeCard(grant, policies);
    }
    if (cards.isEmpty() && !m_isBuiltIn) {
        cards << paragraph(
            tr("No client has access yet. Add one here, or protect its entry on the Clients page."));
    }
    setCards(m_cards, cards);
    showLastUses();
}

/// One reading at a time, so that a stream of calls queues no work.
void GrantsTab::showLastUses() {
    m_areLastUsesStale = true;
    if (!isVisible() || std::exchange(m_isReadingLastUses, true)) {
        return;
    }
    m_areLastUsesStale = false;
    const auto show = [this](const LastUses& uses) {
        m_isReadingLastUses = false;
        m_lastUses = uses;
        for (const auto& [grant, label] : m_useLabels.asKeyValueRange()) {
            label->setText(uses[grant].readUpTo ? lastUseText(uses[grant].time) : QString());
        }
        if (m_areLastUsesStale) {
            showLastUses();
        }
    };
    LastUses known;
    for (const QString& grant : m_useLabels.keys()) {
        known[grant] = m_lastUses.value(grant);
    }
    m_workspace.log().readLastUses(m_server, known, {this, show});
}

QWidget* GrantsTab::makeCard(const store::Grant& grant, const std::vector<store::NamedPolicy>& policies) {
    const QString label = grant.label;
    auto* name = new ElidedLabel(TextStyle::Strong);
    name->setText(visibleText(label));
    m_useLabels[label] = plainLabel({}, TextStyle::Caption);
    auto* facts = new QHBoxLayout;
    facts->setSpacing(12);
    facts->addWidget(accessLabel(grant, m_isBuiltIn));
    facts->addWidget(m_useLabels[label], 1);
    auto* text = new QVBoxLayout;
    text->setSpacing(3);
    text->addWidget(name);
    text->addLayout(facts);

    QFrame* card = makeSurface(Surface::Card);
    card->setObjectName("grant:" + label);
    auto* row = new QHBoxLayout(card);
    row->setContentsMargins(12, 10, 12, 10);
    row->setSpacing(8);
    row->addLayout(text, 1);
    if (grant.isRevoked) {
        QPushButton* remove = makeButton(tr("Remove…"), "removeGrant");
        connect(remove, &QPushButton::clicked, this, [this, label] { confirmRemoving(label); });
        row->addWidget(remove);
        return card;
    }
    QPushButton* copy = makeButton(tr("Copy config…"), "grantConfig");
    connect(copy, &QPushButton::clicked, this, [this, label] { openConnectDialog(label); });
    row->addWidget(makePolicyChoice(grant, policies));
    row->addWidget(copy);
    row->addWidget(makeMoreButton(grant));
    copy->setHidden(m_isBuiltIn);
    return card;
}

QWidget* GrantsTab::makePolicyChoice(const store::Grant& grant,
                                     const std::vector<store::NamedPolicy>& policies) {
    auto* choice = new QComboBox;
    choice->setObjectName("grantPolicy");
    choice->setAccessibleName(tr("Policy for %1").arg(grant.label));
    choice->addItem(tr("The server's policy"));
    for (const store::NamedPolicy& named : policies) {
        choice->addItem(tr("Policy: %1").arg(visibleText(shortened(named.name, 30))), named.path);
    }
    choice->setCurrentIndex(grant.policyPath ? choice->findData(*grant.policyPath) : 0);
    connect(choice, &QComboBox::activated, this, [this, choice, label = grant.label](int index) {
        const auto path = index > 0 ? std::optional(choice->itemData(index).toString()) : std::nullopt;
        reviewSwitch(label, path, [this, label, path] {
            m_workspace.grants().setPolicy(m_server, label, path, reportingFailure());
        });
    });
    return choice;
}

QWidget* GrantsTab::makeMoreButton(const store::Grant& grant) {
    const QString label = grant.label;
    QPushButton* more = makeMenuButton(tr("More"), "grantMore");
    more->menu()->addAction(tr("Observe…"), this, [this, label] { emit observeRequested(label); });
    if (!m_isBuiltIn) {
        more->menu()->addAction(grant.tokenHash.isEmpty() ? tr("Create a token…") : tr("Rotate the token…"),
                                this, [this, label] { openConnectDialog(label)->chooseHttp(); });
    }
    more->menu()->addAction(tr("Revoke…"), this, [this, label] { confirmRevoking(label); });
    return more;
}

ConnectDialog* GrantsTab::openConnectDialog(const QString& label) {
    auto* dialog = new ConnectDialog(m_workspace, m_gateway, m_server, window());
    dialog->setGrant(label);
    dialog->open();
    return dialog;
}

void GrantsTab::confirmRevoking(const QString& label) {
    ask(this, tr("Revoke the access of %1?").arg(label),
        m_isBuiltIn ? tr("Every call of its own shell, file and web tools is then denied. To stop judging "
                         "them instead, switch its hook off on the Clients page.")
                    : tr("Its next call to %1 is refused, over stdio and HTTP alike.").arg(m_server),
        {{tr("Revoke"), "revoke", ButtonStyle::Danger,
          [this, label] { m_workspace.grants().revoke(m_server, label, reportingFailure()); }}});
}

void GrantsTab::confirmRemoving(const QString& label) {
    const auto remove = [this, label] {
        reviewSwitch(label, std::nullopt,
                     [this, label] { m_workspace.grants().remove(m_server, label, reportingFailure()); });
    };
    ask(this, tr("Remove the revoked grant of %1?").arg(label),
        m_isBuiltIn ? tr("Its built-in tools work again, under their policy.")
                    : tr("Its token still does not work. But a client that starts the gateway under this "
                         "name gets access "
                         "again, with the server's policy."),
        {{tr("Remove"), "remove", ButtonStyle::Danger, remove}});
}

void GrantsTab::reviewSwitch(const QString& label, const std::optional<QString>& path,
                             const std::function<void()>& proceed) {
    const store::Server* server = m_workspace.config().findKnownServer(m_server);
    const QString inForce =
        path.value_or(server != nullptr ? server->policyPath.value_or(QString()) : QString());
    confirmLoosening(m_workspace, switchOfPolicy(m_workspace, m_server, label, inForce), this, proceed,
                     [this] { refill(); });
}

Reply<> GrantsTab::reportingFailure() {
    const auto report = [this](const Result<>& edited) {
        if (!edited) {
            tell(window(), tr("The grant was not changed"), edited.error().message);
        }
    };
    return {this, report};
}

} // namespace toolsluice::gui
