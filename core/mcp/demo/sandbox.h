#pragma once

#include "core/base/result.h"
#include "core/json/json_fwd.h"

#include <QMap>
#include <QStringList>

namespace toolsluice::mcp {

/// The demo's tools: imaginary containers, kept in memory. Nothing is run, and no file is read or written.
class DemoSandbox {
public:
    DemoSandbox();

    /// The entries of `tools/list`.
    static const Json& tools();

    /// The text of the result. `tool` is an entry of tools().
    Result<QString> call(const Json& tool, const Json& arguments);

private:
    struct Container {
        QString image;
        QMap<QString, QString> files;
    };

    QString list() const;
    Result<QString> create(const QString& image);
    Result<QString> useContainer(const QString& tool, const Json& arguments);

    QMap<QString, Container> m_containers;
    int m_lastNumber = 1;
};

} // namespace toolsluice::mcp
