# Each folder may use only those above it.
add_folder(base)
add_folder(platform USES core_base)
add_folder(policy USES core_base PkgConfig::RE2)
add_folder(risk USES core_policy)
add_folder(mcp USES core_platform Qt6::Network)
add_folder(store USES core_risk core_mcp SQLite::SQLite3)
add_folder(clients USES core_store PkgConfig::TOML)
add_folder(gateway USES core_store)

add_resource_folder(core_risk risk)
set_property(SOURCE base/version.cpp PROPERTY COMPILE_DEFINITIONS TOOLSLUICE_VERSION="${PROJECT_VERSION}")
