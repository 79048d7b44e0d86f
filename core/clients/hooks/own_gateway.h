#pragma once

#include "core/clients/survey.h"

// Whether an entry in a client's config leads to this user's own gateway. A call to it is not judged again,
// so this asks more than Status::Protected does, and most of a project's file, which may be a stranger's.
namespace toolsluice::clients {

/// The name in Toolsluice of the server that the entry reaches. Nothing if it is not certain to reach it
/// through this program with this home.
std::optional<QString> serverBehindGateway(const Entry& entry, const ConfigFile& file, const Setting& setting,
                                           const store::Config& config);

/// Whether the variables in an entry, or in a part of one, could lead the gateway away from the user's
/// policies.
bool mayDivertGateway(const Document& document, const Entry& entry, const ConfigFile& file,
                      const Setting& setting);

/// Whether a client that is given `program` starts this very one.
bool isThisProgram(const QString& program, const Setting& setting);

} // namespace toolsluice::clients
