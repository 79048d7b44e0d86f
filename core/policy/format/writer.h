#pragma once

#include "core/policy/model/names.h"
#include "core/policy/model/policy.h"

#include <QByteArray>

namespace toolsluice::policy {

/// The normalised document, in UTF-8 with a final newline.
QByteArray writePolicy(const Policy& policy);

/// Whether it goes beyond the base language, and so is written as version "1+ext".
bool usesExtensions(const Policy& policy);
bool usesExtensions(const Condition& condition);

} // namespace toolsluice::policy
