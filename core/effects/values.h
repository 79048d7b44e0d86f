#pragma once

#include "core/effects/effect.h"
#include "core/effects/roles.h"
#include "core/effects/syntax.h"

// The effects of one text, once its role is known. Files are not located yet.
namespace toolsluice::effects {

/// Returns nothing for a role that has no effect of its own.
std::optional<EffectKind> kindOfEffects(Role role);

/// `fileKind` is for a `file:` URL where the role does not say. With no role, only a whole URL has an effect.
Effects readText(std::optional<Role> role, const QString& text, EffectKind fileKind, Syntax syntax = {});

/// The files that a search's filter names: each of a list or of `{a,b}`, but none that `!` leaves out.
Effects readFileFilter(const QString& filter);

/// `owner` is empty if `name` stands alone.
Effects readRepository(const QString& owner, const QString& name);
/// The repositories that a search names, as in "repo:acme/app".
Effects readSearch(const QString& query);

/// Turns the hosts and branches that a command names into the form that is compared.
Effects normalised(Effects ofCommand);

bool isFileUrl(QStringView text);

} // namespace toolsluice::effects
