#include "gui/shell/menus.h"

#include "core/base/version.h"
#include "core/http/availability.h"
#include "gui/approvals/modes.h"
#include "gui/shell/manual_window.h"
#include "gui/shell/paste_guard.h"
#include "gui/state/workspace.h"
#include "gui/widgets/prompts.h"

#include <QApplication>
#include <QMainWindow>
#include <QMenuBar>
#include <QShortcut>
#include <QUndoGroup>

namespace toolsluice::gui {

namespace {

/// Names a key that a page or a field answers to itself, and that the menu therefore must not claim.
QString withKeyHint(const QString& text, QKeySequence::StandardKey key) {
    return text + '\t' + QKeySequence(key).toString(QKeySequence::NativeText);
}

QShortcut* shownShortcut(const QWidget& window, QKeySequence::StandardKey key) {
    for (QShortcut* shortcut : window.findChildren<QShortcut*>()) {
        const auto* owner = qobject_cast<QWidget*>(shortcut->parent());
        if (shortcut->key() == QKeySequence(key) && owner != nullptr && owner->isVisible()) {
            return shortcut;
        }
    }
    return nullptr;
}

} // namespace

Menus::Menus(QMainWindow& window, Workspace& workspace, QUndoGroup& undo)
    : QObject(&window), m_window(window), m_file(window.menuBar()->addMenu(tr("&File"))) {
    m_file->addAction(tr("&Add server…"), QKeySequence::New, this, &Menus::addServerRequested);
    m_file->addSeparator();
    addPageCommand(m_file, tr("Appl&y policy"), QKeySequence::Save);
    m_afterPageActions = m_file->addSeparator();
    QAction* settings =
        m_file->addAction(tr("&Settings…"), Qt::CTRL | Qt::Key_Comma, this, &Menus::settingsRequested);
    settings->setObjectName("openSettings");
    settings->setMenuRole(QAction::PreferencesRole);
    m_file->addAction(tr("&Close window"), Qt::CTRL | Qt::Key_W, &window, &QWidget::close);
    m_file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &Menus::quitRequested)
        ->setMenuRole(QAction::QuitRole);

    addEditMenu(undo);
    addViewMenu();
    addGatewayMenu(workspace);
    addHelpMenu();
}

void Menus::addEditMenu(QUndoGroup& undo) {
    QAction* undoAction = undo.createUndoAction(this, tr("&Undo"));
    undoAction->setShortcuts(QKeySequence::Undo);
    QAction* redoAction = undo.createRedoAction(this, tr("&Redo"));
    redoAction->setShortcuts(QKeySequence::Redo);
    QMenu* edit = m_window.menuBar()->addMenu(tr("&Edit"));
    edit->addActions({undoAction, redoAction});
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*old*/, QWidget* now) {
        if (now != nullptr && now->window() == &m_window && qobject_cast<QMenuBar*>(now) == nullptr) {
            m_field = now;
        }
    });
    edit->addSeparator();
    addFieldCommand(edit, tr("Cu&t"), QKeySequence::Cut, "cut");
    addFieldCommand(edit, tr("&Copy"), QKeySequence::Copy, "copy");
    addFieldCommand(edit, tr("&Paste"), QKeySequence::Paste, "paste");
    addFieldCommand(edit, tr("Select &all"), QKeySequence::SelectAll, "selectAll");
    edit->addSeparator();
    addPageCommand(edit, tr("&Find"), QKeySequence::Find);
}

void Menus::addViewMenu() {
    QMenu* view = m_window.menuBar()->addMenu(tr("&View"));
    view->addAction(tr("&Overview"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, &Menus::overviewRequested);
    view->addAction(tr("&Activity"), Qt::CTRL | Qt::Key_L, this, &Menus::activityRequested);
    view->addAction(tr("&Clients"), Qt::CTRL | Qt::SHIFT | Qt::Key_L, this, &Menus::clientsRequested);
    view->addSeparator();
    view->addAction(tr("&Next page"), Qt::CTRL | Qt::Key_PageDown, this,
                    [this] { emit pageTurnRequested(1); });
    view->addAction(tr("&Previous page"), Qt::CTRL | Qt::Key_PageUp, this,
                    [this] { emit pageTurnRequested(-1); });
}

void Menus::addGatewayMenu(Workspace& workspace) {
    QMenu* gateway = m_window.menuBar()->addMenu(tr("&Gateway"));
    auto* modes = new Modes(workspace, this);
    QAction* blockAll = gateway->addAction(tr("&Block all calls"), Qt::CTRL | Qt::SHIFT | Qt::Key_B, modes,
                                           [modes] { modes->setBlocksAll(!modes->blocksAll()); });
    blockAll->setCheckable(true);
    connect(gateway, &QMenu::aboutToShow, blockAll,
            [blockAll, modes] { blockAll->setChecked(modes->blocksAll()); });
    QAction* waiting = gateway->addAction(tr("Go to the &waiting call"), Qt::CTRL | Qt::SHIFT | Qt::Key_A,
                                          this, &Menus::waitingCallRequested);
    waiting->setObjectName("goToWaitingCall");
    waiting->setEnabled(!workspace.link().heldCalls().empty());
    connect(&workspace.link(), &link::AppListener::heldCallsChanged, waiting,
            [waiting, &workspace] { waiting->setEnabled(!workspace.link().heldCalls().empty()); });
    gateway->addAction(tr("Send a &test call…"), Qt::CTRL | Qt::Key_T, this, &Menus::testCallRequested);
    gateway->addAction(tr("Change &port…"), this, &Menus::portChangeRequested)
        ->setVisible(!http::whyNoServer());
}

void Menus::addHelpMenu() {
    const auto showAbout = [this] {
        tell(&m_window, tr("Toolsluice %1").arg(productVersion()),
             tr("A policy builder and gateway for MCP servers.\n\nFree software under the GNU General Public "
                "License, version 3, with no warranty. Runs on Qt %1.")
                 .arg(qVersion()));
    };
    const auto showManual = [this] {
        auto* open = m_window.findChild<ManualWindow*>();
        ManualWindow* manual = open != nullptr ? open : new ManualWindow(&m_window);
        manual->show();
        manual->raise();
        manual->activateWindow();
    };
    QMenu* help = m_window.menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("&Manual"), Qt::Key_F1, this, showManual)->setObjectName("openManual");
    QAction* about = help->addAction(tr("&About Toolsluice"), this, showAbout);
    about->setObjectName("about");
    about->setMenuRole(QAction::AboutRole);
}

void Menus::addPageCommand(QMenu* menu, const QString& text, QKeySequence::StandardKey key) {
    QAction* action = menu->addAction(withKeyHint(text, key), this, [this, key] {
        if (QShortcut* shortcut = shownShortcut(m_window, key)) {
            emit shortcut->activated();
        }
    });
    connect(menu, &QMenu::aboutToShow, action,
            [this, action, key] { action->setEnabled(shownShortcut(m_window, key) != nullptr); });
}

void Menus::addFieldCommand(QMenu* menu, const QString& text, QKeySequence::StandardKey key,
                            const char* slot) {
    const auto isOffered = [this, key, slot] {
        if (key == QKeySequence::Paste && isClipboardEmpty(QClipboard::Clipboard)) {
            return false;
        }
        return m_field && m_field->isVisible() &&
               m_field->metaObject()->indexOfSlot(QByteArray(slot).append("()").constData()) >= 0;
    };
    QAction* action = menu->addAction(withKeyHint(text, key), this, [this, isOffered, slot] {
        if (isOffered()) {
            QMetaObject::invokeMethod(m_field, slot);
        }
    });
    connect(menu, &QMenu::aboutToShow, action, [action, isOffered] { action->setEnabled(isOffered()); });
}

void Menus::setPageActions(const QList<QAction*>& actions) {
    for (const QPointer<QAction>& action : std::as_const(m_pageActions)) {
        if (action) {
            m_file->removeAction(action);
        }
    }
    m_pageActions = {actions.begin(), actions.end()};
    m_file->insertActions(m_afterPageActions, actions);
}

} // namespace toolsluice::gui
