#include "gui/pages/clients/clients_page.h"

#include "gui/pages/clients/change_dialog.h"
#include "gui/pages/clients/client_cards.h"
#include "gui/state/workspace.h"
#include "gui/widgets/empty_state.h"
#include "gui/widgets/prompts.h"

#include <QBoxLayout>
#include <QMenu>
#include <QStackedWidget>

namespace toolsluice::gui {

namespace {

bool everyEntry(const clients::FoundFile& /*file*/, const clients::FoundServer& /*found*/) {
    return true;
}

} // namespace

ClientsPage::ClientsPage(ClientSurvey& survey, QWidget* parent)
    : QWidget(parent), m_survey(survey), m_tools(new FoundTools(survey.workspace(), this)),
      m_restoreAll(makeButton(tr("Restore all clients…"), "restoreAll")),
      m_protectAll(makeButton(tr("Protect all…"), "protectAll", ButtonStyle::Primary)),
      m_views(new QStackedWidget) {
    setObjectName("clientsPage");
    auto* cards = new ClientCards(survey);
    m_views->addWidget(cards);
    m_views->addWidget(makeEmptyView());

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(makeHeader());
    column->addWidget(m_views, 1);

    connect(cards, &ClientCards::changeRequested, this, &ClientsPage::openChange);
    connect(cards, &ClientCards::hookChangeRequested, this, &ClientsPage::openHookChange);
    connect(cards, &ClientCards::serverRequested, this, &ClientsPage::serverRequested);
    connect(m_restoreAll, &QPushButton::clicked, this, [this] { changeAll(clients::Action::Restore); });
    connect(m_protectAll, &QPushButton::clicked, this, &ClientsPage::protectAll);
    connect(&survey, &ClientSurvey::changed, this, &ClientsPage::refresh);
    refresh();
}

QWidget* ClientsPage::makeHeader() {
    QPushButton* add = makeMenuButton(tr("Look in"), "addPlace");
    add->menu()->addAction(tr("A project folder…"), this, [this] { addPlace(true); });
    add->menu()->addAction(tr("A config file…"), this, [this] { addPlace(false); });

    QFrame* header = makeSurface(Surface::Header);
    auto* row = new QHBoxLayout(header);
    row->setContentsMargins(18, 0, 18, 0);
    row->setSpacing(10);
    row->addWidget(plainLabel(tr("Clients"), TextStyle::Title));
    row->addStretch();
    row->addWidget(add);
    row->addWidget(m_restoreAll);
    row->addWidget(m_protectAll);
    return header;
}

QWidget* ClientsPage::makeEmptyView() {
    auto* empty = new EmptyState;
    empty->setMessage(tr("No MCP client was found"),
                      tr("Toolsluice looks for the configs of %L1 clients, among them Claude, Cursor, VS "
                         "Code and Codex. Point it to a "
                         "project, or to the file of any other client.")
                          .arg(clients::knownClients().size()));
    connect(empty->addButton(tr("Choose a project folder…"), "addProject"), &QPushButton::clicked, this,
            [this] { addPlace(true); });
    connect(empty->addButton(tr("Choose a config file…"), "addConfigFile"), &QPushButton::clicked, this,
            [this] { addPlace(false); });
    return empty;
}

void ClientsPage::addPlace(bool isFolder) {
    const PathRequest request = isFolder
                                    ? PathRequest{PathKind::Folder, tr("Choose a project folder")}
                                    : PathRequest{PathKind::FileToOpen, tr("Choose a client's config file")};
    const auto report = [this](const Result<>& added) {
        if (!added) {
            tell(this, tr("It was not added"), added.error().message);
        }
    };
    choosePath(this, request, [this, report](const QString& path) {
        m_survey.workspace().settings().setClientPlace(path, true, {this, report});
    });
}

ChangeDialog* ClientsPage::openChange(clients::Action action, const ServerChoice& choice,
                                      const clients::SourceEdit& edit) {
    return open({action, m_survey.select(action, choice), edit});
}

ChangeDialog* ClientsPage::openHookChange(clients::Action action, const clients::Client* client) {
    return open({.action = action, .hooks = {client}});
}

void ClientsPage::changeAll(clients::Action action) {
    open({action, m_survey.select(action, everyEntry), {}, m_survey.selectHooks(action)});
}

ChangeDialog* ClientsPage::open(ChangeRequest request) {
    auto* dialog = new ChangeDialog(m_survey, *m_tools, std::move(request), window());
    dialog->open();
    return dialog;
}

void ClientsPage::protectAll() {
    changeAll(clients::Action::Protect);
}

void ClientsPage::refresh() {
    const bool isEmpty = m_survey.hasLoaded() && m_survey.files().empty() && m_survey.hooks().empty() &&
                         m_survey.setting().places.added.isEmpty();
    m_views->setCurrentIndex(isEmpty ? 1 : 0);
    const auto changesAny = [this](clients::Action action) {
        return !m_survey.select(action, everyEntry).empty() || !m_survey.selectHooks(action).empty();
    };
    m_restoreAll->setEnabled(changesAny(clients::Action::Restore));
    m_protectAll->setEnabled(changesAny(clients::Action::Protect));
}

} // namespace toolsluice::gui
