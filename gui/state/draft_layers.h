#pragma once

#include "core/platform/path_watcher.h"
#include "core/policy/eval/layers.h"
#include "core/store/policies/policy_files.h"

#include <map>

namespace toolsluice::gui {

/// `path`, with "~" for the home folder.
QString withTilde(const QString& path);

/// The other layers that are in force around a draft. It follows their files, and takes no lock.
class DraftLayers : public QObject {
    Q_OBJECT

public:
    explicit DraftLayers(store::Home home, QObject* parent = nullptr);

    /// `path` is where the draft is stored, and `extends` what it extends.
    void follow(const QString& path, const QStringList& extends);

    /// A layer that cannot be read is left out.
    const std::vector<policy::Layer>& others() const { return m_others; }
    /// Why layers cannot be read. Empty if all can.
    const QString& problem() const { return m_problem; }

    /// The entry of `extends` that names `file`. It is relative where the two may be shared together.
    QString entryFor(const QString& file) const;
    /// The entries of the policy at `holderPath`, changed so that they name the same files from the draft.
    QStringList rebased(QStringList extends, const QString& holderPath) const;
    /// The layers that the draft would get from `extends`, read anew.
    Result<std::vector<policy::Layer>> shared(const QStringList& extends) const;
    /// Whether an entry of `extends` means the same in policies at both paths.
    static bool namesSameFile(const QString& entry, const QString& onePath, const QString& otherPath);

signals:
    void changed();

private:
    void read();

    store::Home m_home;
    QString m_path;
    QStringList m_extends;
    std::map<QString, store::LivePolicy> m_files;
    std::vector<policy::Layer> m_others;
    QString m_problem;
    platform::PathWatcher m_watcher;
};

} // namespace toolsluice::gui
