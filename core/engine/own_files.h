#pragma once

#include "core/effects/environment.h"
#include "core/effects/roles.h"
#include "core/json/json_fwd.h"
#include "core/store/config/config.h"

#include <QSet>

namespace toolsluice::engine {

/// The files through which an agent could loosen its own limits: policies in use, protected clients' configs
/// and everything in the home.
class OwnFiles {
public:
    /// `otherPolicies` are those that the config does not name: layers, and one from --policy.
    OwnFiles(const store::Home& home, const store::Config& config, const QStringList& otherPolicies,
             QStringList startingFolders);
    /// The bases of `place` are the folders from which a relative path may start.
    OwnFiles(const QStringList& files, const QStringList& folders, effects::Environment place);

    /// A JSON Pointer to the first string or key in `arguments` that is a path to one of them.
    /// `knownRoles` are those of a built-in tool, whose content is known to be no path. A policy's do not
    /// count.
    std::optional<QString> findIn(const Json& arguments, const effects::ToolRoles& knownRoles = {}) const;
    /// The first effect that touches one of them, moves or deletes a folder above one, or has `toolsluice`
    /// loosen them. Null if there is none.
    const effects::Effect* findAmong(const effects::Effects& effects) const;

private:
    std::optional<QString> findBelow(const Json& arguments, const QStringList& keys,
                                     const effects::ToolRoles& knownRoles) const;
    QString comparable(const QString& path) const;
    QString withHome(const QString& path) const;
    void addWithTarget(QSet<QString>& paths, const QString& path) const;
    bool isNamedBy(const QString& text) const;
    bool isNamedOnWindowsBy(const QString& text) const;
    bool mayHoldOwnName(const QString& path) const;
    bool isReachedAs(const QString& path) const;
    bool isReachedFrom(const QString& folder, const QString& relativePath) const;
    bool isReachedBy(const QString& absolutePath) const;
    bool isTouchedBy(const effects::Effect& effect, const QString& path) const;
    bool holds(const QString& cleanPath) const;
    bool isInOwnFolder(const QString& comparablePath) const;

    effects::Environment m_place;
    /// Each both as it is written and with its symlinks followed.
    QSet<QString> m_files;
    QSet<QString> m_folders;
};

} // namespace toolsluice::engine
