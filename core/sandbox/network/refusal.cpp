#include "core/sandbox/network/refusal.h"

#include "core/effects/hosts.h"
#include "core/json/json.h"

namespace toolsluice::sandbox {

QString Refusal::message() const {
    if (needsPort) {
        return QString("The sandbox lets this server reach %1 without its proxy only if that port is listed.")
            .arg(endpoint.toString());
    }
    return "The sandbox does not let this server reach " + endpoint.toString() +
           (address.isEmpty() ? "." : ", which leads to the private address " + address + '.');
}

Json Refusal::toJson() const {
    Json arguments{{"host", endpoint.host}};
    if (endpoint.port != 0) {
        arguments["port"] = endpoint.port;
    }
    if (!address.isEmpty()) {
        arguments["address"] = address;
    }
    if (needsPort) {
        arguments["needs_port"] = true;
    }
    return arguments;
}

std::optional<Refusal> Refusal::fromJson(const Json& arguments) {
    const QString host = stringMember(arguments, "host").value_or(QString());
    if (effects::canonicalHost(host) != host) {
        return std::nullopt;
    }
    const Json* port = findMember(arguments, "port");
    return Refusal{
        .endpoint = {host, port != nullptr && port->is_number_unsigned() ? port->get<quint16>() : quint16(0)},
        .address = stringMember(arguments, "address").value_or(QString()),
        .needsPort = findMember(arguments, "needs_port") != nullptr};
}

} // namespace toolsluice::sandbox
