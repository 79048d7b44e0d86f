#pragma once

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

} // namespace toolsluice::gui
