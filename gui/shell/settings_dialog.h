#pragma once

#include "core/base/clock.h"
#include "gui/widgets/sheet.h"

class QCheckBox;
class QSpinBox;

namespace toolsluice::gui {

class Banner;
class GatewayController;
class SegmentedControl;
class Workspace;

/// The app's settings. Nothing changes until Save.
class SettingsDialog : public Sheet {
    Q_OBJECT

public:
    SettingsDialog(Workspace& workspace, GatewayController& gateway, QWidget* parent);

private:
    void addHeading(const QString& text);
    QSpinBox* addNumber(const QString& label, const QString& name, int value, std::pair<int, int> range,
                        const QString& unit);
    QCheckBox* addSwitch(const QString& label, const QString& name, bool isOn);
    void addHint(const QString& text);
    bool wouldDeleteCalls(Instant oldestCall) const;
    void confirmAndSave();
    void save();
    void finishSaving(const Result<>& saved, quint16 oldPort);
    void closeOnceListening();

    Workspace& m_workspace;
    GatewayController& m_gateway;
    QSpinBox* m_port = nullptr;
    QCheckBox* m_startsAtLogin = nullptr;
    QCheckBox* m_showsNotices = nullptr;
    QSpinBox* m_approvalSeconds = nullptr;
    QCheckBox* m_asksThroughClient = nullptr;
    SegmentedControl* m_appearance = nullptr;
    QSpinBox* m_days = nullptr;
    QSpinBox* m_megabytes = nullptr;
    QCheckBox* m_keysOnly = nullptr;
    Banner* m_problem;
    /// Saving has changed the port, and the endpoint is not yet listening on the new one.
    bool m_isMovingEndpoint = false;
};

} // namespace toolsluice::gui
