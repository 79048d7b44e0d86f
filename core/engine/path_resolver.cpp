#include "core/engine/path_resolver.h"

#include "core/base/text.h"

#include <deque>
#include <filesystem>

namespace toolsluice::engine {

namespace {

/// As in Linux.
constexpr int maxSymlinkHops = 40;

void prependSteps(std::deque<std::filesystem::path>& steps, const std::filesystem::path& path) {
    const std::filesystem::path relative = path.relative_path();
    steps.insert(steps.begin(), relative.begin(), relative.end());
}

} // namespace

std::optional<QString> resolveLocalPath(const QString& absolutePath) {
    namespace fs = std::filesystem;
    const fs::path path(absolutePath.toStdString());
    fs::path resolved = path.root_path();
    std::deque<fs::path> steps;
    prependSteps(steps, path);
    int hops = 0;
    while (!steps.empty()) {
        const fs::path step = std::move(steps.front());
        steps.pop_front();
        if (step == "..") {
            resolved = resolved.parent_path();
            continue;
        }
        if (step.empty() || step == ".") {
            continue;
        }
        std::error_code error;
        const fs::file_status status = fs::symlink_status(resolved / step, error);
        if (!fs::status_known(status)) {
            return std::nullopt;
        }
        if (!fs::is_symlink(status)) {
            resolved /= step;
            continue;
        }
        const fs::path target = fs::read_symlink(resolved / step, error);
        if (error || ++hops > maxSymlinkHops) {
            return std::nullopt;
        }
        if (target.is_absolute()) {
            resolved = target.root_path();
        }
        prependSteps(steps, target);
    }
    return toQString(resolved.generic_string());
}

} // namespace toolsluice::engine
