#pragma once

#include "core/store/config/home.h"

#include <QMap>

namespace toolsluice::gui {

/// How the user left the window.
struct SavedLayout {
    /// From QWidget::saveGeometry().
    QByteArray geometry;
    /// As Sidebar::currentPage() names it.
    QString page;
    /// The widths of each splitter's panes and each table's columns.
    QMap<QString, QList<int>> widths;

    bool operator==(const SavedLayout&) const = default;
};

/// Beside the database, and apart from config.json, which every gateway follows.
QString layoutPath(const store::Home& home);
/// Leaves out whatever is missing or malformed.
SavedLayout readLayout(const store::Home& home);
Result<> writeLayout(const store::Home& home, const SavedLayout& layout);

} // namespace toolsluice::gui
