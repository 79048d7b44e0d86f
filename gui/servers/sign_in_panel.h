#pragma once

#include "core/platform/path_watcher.h"
#include "core/store/secrets/sign_in.h"

#include <QWidget>

class QLineEdit;
class QProgressBar;
class QPushButton;

namespace toolsluice::gui {

class Banner;
class Workspace;
enum class Tone;

/// Offers the sign-in to one remote server, and follows it to its end. Hidden until offer().
class SignInPanel : public QWidget {
    Q_OBJECT

public:
    explicit SignInPanel(Workspace& workspace, QWidget* parent = nullptr);

    /// Changes nothing if this server is on offer already.
    void offer(const QUrl& server);
    /// Cancels a sign-in that is under way, and hides.
    void withdraw();
    bool isSigningIn() const { return m_attempt != nullptr; }
    /// Shown while no sign-in is under way.
    QPushButton* addDismissButton();

signals:
    void signedIn();

private:
    QWidget* makeClientFields();
    void start();
    void showPage(const QUrl& page, const Result<>& opened);
    void finish(const store::SignInOutcome& outcome);
    void showOffer();
    void showState(Tone tone, const QString& text);

    Workspace& m_workspace;
    QUrl m_server;
    QUrl m_page;
    Banner* m_banner;
    QPushButton* m_signIn;
    QPushButton* m_copy;
    QPushButton* m_cancel;
    QPushButton* m_dismiss = nullptr;
    QProgressBar* m_busy;
    QLineEdit* m_clientId;
    QLineEdit* m_clientSecret;
    QWidget* m_clientFields;
    /// Destroying it cancels the sign-in.
    std::unique_ptr<QObject> m_attempt;
};

/// On a server's page: shown for as long as the server wants a sign-in, whichever gateway it told.
class SignInBar : public QWidget {
    Q_OBJECT

public:
    SignInBar(Workspace& workspace, QString server, QWidget* parent = nullptr);

private:
    void refresh();
    void dismiss();

    Workspace& m_workspace;
    QString m_server;
    SignInPanel* m_panel;
    platform::PathWatcher m_signIns;
};

} // namespace toolsluice::gui
