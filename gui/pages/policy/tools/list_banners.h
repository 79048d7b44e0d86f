#pragma once

class QWidget;

// Each follows its subject, and is hidden while it has nothing to say.
namespace toolsluice::gui {

class PolicyDraft;
class ToolCatalog;

/// Counts the tools that are withheld, changed or new, and leads to their review.
QWidget* makeNewsBanner(ToolCatalog& catalog, QWidget* parent);

/// Warns when the tools that the draft lets through can together leak private data.
QWidget* makeExposureBanner(const PolicyDraft& draft, const ToolCatalog& catalog, QWidget* parent);

} // namespace toolsluice::gui
