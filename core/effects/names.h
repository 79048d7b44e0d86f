#pragma once

#include "core/effects/effect.h"

// The names of branches, recipients and repositories, in the form that is compared.
namespace toolsluice::effects {

/// "main" for "refs/heads/main".
QString shortBranchName(const QString& name);

Effects readBranch(const QString& text);
Effects readRecipients(const QString& text);
Effect repositoryNamed(QString name);

} // namespace toolsluice::effects
