#pragma once

#include "gui/state/commands/log_commands.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLineEdit;

namespace toolsluice::gui {

class SegmentedControl;

/// The controls that choose which calls are listed. They wrap when the window is narrow.
class FilterBar : public QWidget {
    Q_OBJECT

public:
    explicit FilterBar(QWidget* parent = nullptr);

    store::LogFilter filter(Instant now) const;
    /// Returns nothing if "Any time" is chosen.
    std::optional<TimeSpan> span() const;
    /// Keeps what is chosen, even if the log no longer has it.
    void setNames(const store::LoggedNames& names);
    /// Emits nothing.
    void reset();
    void focusSearch();

signals:
    void changed();
    /// It is emitted just before changed().
    void spanChanged();

private:
    QComboBox* addMenu(const QString& objectName, const QString& accessibleName, const QString& anyLabel);

    SegmentedControl* m_result;
    QComboBox* m_server;
    QComboBox* m_client;
    QComboBox* m_tool;
    QComboBox* m_time;
    QLineEdit* m_search;
    QTimer m_searchDelay;
};

} // namespace toolsluice::gui
