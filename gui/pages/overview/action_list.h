#pragma once

#include "core/risk/badge.h"
#include "gui/pages/overview/overview_card.h"
#include "gui/widgets/controls.h"

namespace toolsluice::gui {

/// Sentences, each with one button. A long list shows its first rows until the user asks for all.
class ActionList : public OverviewCard {
    Q_OBJECT

public:
    struct Row {
        std::optional<risk::Severity> severity;
        /// It is set in bold where `text` starts with it.
        QString name;
        QString text;
        QString buttonText;
        QString buttonName;

        bool operator==(const Row&) const = default;
    };

    ActionList(const QString& objectName, ButtonStyle buttonStyle);

    /// The same rows again change nothing.
    void setRows(std::vector<Row> rows);

signals:
    void activated(std::size_t index);

private:
    void fill();
    QFrame* makeRow(std::size_t index);

    ButtonStyle m_buttonStyle;
    std::vector<Row> m_rows;
    bool m_showsAll = false;
};

} // namespace toolsluice::gui
