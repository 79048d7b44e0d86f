#include "gui/shell/settings_dialog.h"

#include "core/http/availability.h"
#include "core/platform/autostart.h"
#include "gui/state/gateway_controller.h"
#include "gui/state/workspace.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/prompts.h"
#include "gui/widgets/segmented_control.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileInfo>
#include <QSpinBox>

namespace toolsluice::gui {

SettingsDialog::SettingsDialog(Workspace& workspace, GatewayController& gateway, QWidget* parent)
    : Sheet(tr("Settings"), "settingsDialog", parent, 520), m_workspace(workspace), m_gateway(gateway),
      m_problem(new Banner) {
    const store::Settings& now = workspace.config().settings;
    body()->setSpacing(7);
    m_appearance = new SegmentedControl({tr("System"), tr("Light"), tr("Dark")});
    m_appearance->setObjectName("appearance");
    m_appearance->setAccessibleName(tr("Appearance"));
    m_appearance->setCurrentIndex(static_cast<int>(now.appearance));
    auto* appearance = new QHBoxLayout;
    appearance->addWidget(plainLabel(m_appearance->accessibleName()), 1);
    appearance->addWidget(m_appearance);
    body()->addLayout(appearance);

    addHeading(tr("Gateway"));
    m_port = addNumber(tr("Port on 127.0.0.1"), "port", now.port, {1024, 65535}, {});
    m_port->setEnabled(!http::whyNoServer());
    addHint(m_port->isEnabled() ? tr("Clients that connect by URL need the new port in their config.")
                                : tr("This build has no HTTP endpoint."));
    m_startsAtLogin = addSwitch(tr("Start in the tray at login"), "startsAtLogin", platform::startsAtLogin());
    m_showsNotices = addSwitch(tr("Show desktop notices"), "showsNotices", now.showsNotices);

    addHeading(tr("Approvals"));
    m_approvalSeconds = addNumber(tr("Deny a call with no answer after"), "approvalSeconds",
                                  static_cast<int>(now.approvalTime.count()), {5, 3600}, tr(" seconds"));
    addHint(tr("Most clients give up on a call after 60 seconds."));
    m_asksThroughClient = addSwitch(tr("While this app is closed, ask in the client"), "asksThroughClient",
                                    now.asksThroughClient);
    addHint(tr("For clients that offer MCP elicitation. You then trust the client to ask you."));

    addHeading(tr("Log"));
    m_days = addNumber(tr("Keep calls for"), "retentionDays", now.retentionDays, {1, 3650}, tr(" days"));
    m_megabytes =
        addNumber(tr("Keep at most"), "retentionMegabytes", now.retentionMegabytes, {1, 100'000}, tr(" MB"));
    addHint(tr("The oldest calls beyond either are deleted when you save. Limits keep their totals."));
    m_keysOnly = addSwitch(tr("Store only the names of arguments"), "storesKeysOnly", now.storesKeysOnly);
    addHint(tr("For calls from now on. Without values, rules about arguments cannot be learnt or replayed. "
               "Secrets are masked either way."));

    m_problem->setObjectName("problem");
    body()->addWidget(m_problem);
    addCancelButton(tr("Cancel"));
    QPushButton* saveButton = addButton(tr("Save"), "saveSettings", ButtonStyle::Primary);
    saveButton->setDefault(true);
    connect(saveButton, &QPushButton::clicked, this, &SettingsDialog::confirmAndSave);
    // Queued, so that a failure to save is known first.
    connect(&gateway, &GatewayController::stateChanged, this, &SettingsDialog::closeOnceListening,
            Qt::QueuedConnection);
}

void SettingsDialog::addHeading(const QString& text) {
    body()->addSpacing(8);
    body()->addWidget(plainLabel(text, TextStyle::Section));
}

QSpinBox* SettingsDialog::addNumber(const QString& label, const QString& name, int value,
                                    std::pair<int, int> range, const QString& unit) {
    auto* field = new QSpinBox;
    field->setObjectName(name);
    field->setAccessibleName(label);
    // A value that was typed into config.json is not changed by saving another.
    field->setRange(std::min(range.first, value), std::max(range.second, value));
    field->setValue(value);
    field->setSuffix(unit);
    field->setFixedWidth(18 * fontMetrics().horizontalAdvance('0'));
    auto* row = new QHBoxLayout;
    row->addWidget(plainLabel(label), 1);
    row->addWidget(field);
    body()->addLayout(row);
    return field;
}

QCheckBox* SettingsDialog::addSwitch(const QString& label, const QString& name, bool isOn) {
    auto* box = new QCheckBox(label);
    box->setObjectName(name);
    box->setChecked(isOn);
    body()->addWidget(box);
    return box;
}

void SettingsDialog::addHint(const QString& text) {
    body()->addWidget(paragraph(text, TextStyle::Caption));
}

bool SettingsDialog::wouldDeleteCalls(Instant oldestCall) const {
    constexpr qint64 megabyte = 1 << 20;
    const store::Settings& now = m_workspace.config().settings;

    const bool isTooOld = m_days->value() < now.retentionDays &&
                          oldestCall < m_workspace.now() - std::chrono::days(m_days->value());
    const QString path = m_workspace.home().databasePath();
    const bool isTooLarge =
        m_megabytes->value() < now.retentionMegabytes &&
        QFileInfo(path).size() + QFileInfo(path + "-wal").size() > m_megabytes->value() * megabyte;
    return isTooOld || isTooLarge;
}

void SettingsDialog::confirmAndSave() {
    const store::Settings& now = m_workspace.config().settings;
    if (m_days->value() >= now.retentionDays && m_megabytes->value() >= now.retentionMegabytes) {
        save();
        return;
    }
    const auto confirm = [this](const Result<std::optional<Instant>>& read) {
        const std::optional<Instant> oldestCall = read.value_or(std::nullopt);
        if (!oldestCall || !wouldDeleteCalls(*oldestCall)) {
            save();
            return;
        }
        endCommand(false);
        ask(this, tr("Delete the oldest calls?"),
            tr("What the log holds beyond these bounds is deleted for good. To keep it, export it from "
               "Activity first."),
            {{tr("Delete and save"), "confirmRetention", ButtonStyle::Danger, [this] { save(); }}});
    };
    beginCommand();
    m_workspace.log().readOldestTime({this, confirm});
}

void SettingsDialog::save() {
    const store::Settings chosen{.port = static_cast<quint16>(m_port->value()),
                                 .showsNotices = m_showsNotices->isChecked(),
                                 .approvalTime = std::chrono::seconds(m_approvalSeconds->value()),
                                 .retentionDays = m_days->value(),
                                 .retentionMegabytes = m_megabytes->value(),
                                 .storesKeysOnly = m_keysOnly->isChecked(),
                                 .asksThroughClient = m_asksThroughClient->isChecked(),
                                 .appearance = static_cast<store::Appearance>(m_appearance->currentIndex())};
    const auto finish = [this, oldPort = m_workspace.config().settings.port](const Result<>& saved) {
        finishSaving(saved, oldPort);
    };
    beginCommand();
    m_workspace.settings().savePreferences(chosen, m_startsAtLogin->isChecked(), {this, finish});
}

void SettingsDialog::finishSaving(const Result<>& saved, quint16 oldPort) {
    endCommand(saved.has_value());
    m_isMovingEndpoint = (m_isMovingEndpoint || m_workspace.config().settings.port != oldPort) &&
                         m_gateway.state() != GatewayController::State::Stopped;
    if (m_isMovingEndpoint) {
        m_gateway.start();
    }
    if (!saved) {
        m_isMovingEndpoint = false;
        m_problem->showMessage(Tone::Danger, saved.error().message);
    } else if (m_isMovingEndpoint) {
        closeOnceListening();
    } else {
        accept();
    }
}

void SettingsDialog::closeOnceListening() {
    if (m_isMovingEndpoint && m_gateway.state() == GatewayController::State::Running) {
        accept();
    } else if (m_isMovingEndpoint && m_gateway.state() == GatewayController::State::Failed) {
        m_problem->showMessage(Tone::Danger,
                               tr("Saved, but the gateway has stopped. %1").arg(m_gateway.failure().message));
    }
}

} // namespace toolsluice::gui
