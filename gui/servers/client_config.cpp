#include "gui/servers/client_config.h"

#include "core/store/config/grants.h"
#include "gui/state/workspace.h"

namespace toolsluice::gui {

Result<> ensureUsableGrant(Workspace& workspace, const QString& server, const QString& label) {
    const Result<store::Grant> grant = store::ensureGrant(workspace.home(), server, label);
    workspace.reloadConfig();
    if (!grant) {
        return failure(grant.error());
    }
    if (grant->isRevoked) {
        return failure(Workspace::tr("The access of “%1” was revoked. Choose another name.").arg(label));
    }
    return {};
}

QString unusedGrantLabel(const Workspace& workspace, const QString& server, const QString& wanted) {
    QString label = wanted;
    for (int number = 2; workspace.config().findGrant(server, label) != nullptr; ++number) {
        label = wanted + ' ' + QString::number(number);
    }
    return label;
}

Result<QString> issueToken(Workspace& workspace, const QString& server, const QString& label) {
    Result<QString> token = ensureUsableGrant(workspace, server, label).and_then([&] {
        return store::rotateToken(workspace.home(), server, label);
    });
    workspace.reloadConfig();
    return token;
}

} // namespace toolsluice::gui
