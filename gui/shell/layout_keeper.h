#pragma once

#include "core/store/config/home.h"

#include <QMap>
#include <QTimer>

class QSplitter;
class QWidget;

namespace toolsluice::gui {

/// How the user left the window.
struct SavedLayout {
    /// From QWidget::saveGeometry().
    QByteArray geometry;
    /// The widths of each splitter's panes.
    QMap<QString, QList<int>> widths;

    bool operator==(const SavedLayout&) const = default;
};

/// The layout is not kept in config.json, since every gateway reloads that file when it changes.
QString layoutPath(const store::Home& home);
/// Leaves out whatever is missing or malformed.
SavedLayout readLayout(const store::Home& home);
Result<> writeLayout(const store::Home& home, const SavedLayout& layout);

/// Puts a window back as it was left, and saves its layout soon after each change and when destroyed.
class LayoutKeeper : public QObject {
    Q_OBJECT

public:
    /// Restores the geometry of `window`, which must outlive this.
    LayoutKeeper(QWidget& window, store::Home home);
    ~LayoutKeeper() override;

    /// Restores the splitter of a page that is about to be shown, and follows it from now on.
    /// Pages that have the same object name share their widths.
    void keepWidthsOf(QWidget& page);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void restoreGeometry();
    void keepPanes(QSplitter* splitter, const QString& key);
    void setWidths(const QString& key, const QList<int>& widths);
    void save();

    QWidget& m_window;
    store::Home m_home;
    SavedLayout m_layout;
    SavedLayout m_onDisk;
    bool m_hasBeenShown = false;
    QTimer m_saveDelay;
};

} // namespace toolsluice::gui
