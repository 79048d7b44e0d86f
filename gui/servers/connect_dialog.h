#pragma once

#include "core/base/result.h"
#include "gui/widgets/sheet.h"

#include <QHash>

class QComboBox;
class QLineEdit;

namespace toolsluice::gui {

class Banner;
class GatewayController;
class SegmentedControl;
class Workspace;

/// Gives a client its own grant, and a config to paste.
class ConnectDialog : public Sheet {
    Q_OBJECT

public:
    ConnectDialog(Workspace& workspace, GatewayController& gateway, QString server, QWidget* parent);

    /// An empty label proposes a new grant.
    void setGrant(const QString& label);
    void chooseHttp();

private:
    enum class Transport { Stdio, Http };

    Transport transport() const;
    QString label() const;
    Result<QString> config() const;
    bool needsToken() const;
    void refresh();
    void copy();
    void finishCopy(const Result<QString>& token);

    Workspace& m_workspace;
    GatewayController& m_gateway;
    QString m_server;
    QLineEdit* m_label;
    QComboBox* m_client;
    SegmentedControl* m_transport;
    QLabel* m_explanation;
    QPlainTextEdit* m_config;
    Banner* m_status;
    QPushButton* m_copy = nullptr;
    /// The new tokens by label. Only a token's hash is stored, so this is the one chance to see it.
    QHash<QString, QString> m_issuedTokens;
};

} // namespace toolsluice::gui
