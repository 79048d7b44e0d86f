#include "gui/rules/argument_picker.h"

#include "core/base/text.h"
#include "core/policy/explain/describe.h"
#include "core/policy/model/names.h"
#include "gui/rules/comparisons.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/flow_layout.h"

namespace toolsluice::gui {

std::vector<policy::ArgumentPath> ArgumentPicker::offeredPaths(const ArgumentSchema& schema, Offer offer) {
    std::vector<policy::ArgumentPath> paths;
    for (const Argument& argument : schema.arguments) {
        const bool isSingleNumber = !argument.path.contains("*") && (argument.accepts(ValueType::Number) ||
                                                                     argument.accepts(ValueType::Integer));
        if (policy::isAddressable({argument.path}) && (offer == Offer::Everything || isSingleNumber)) {
            paths.push_back({argument.path});
        }
    }
    if (offer == Offer::Everything) {
        paths.push_back({{"**"}});
    }
    return paths;
}

ArgumentPicker::ArgumentPicker(const ArgumentSchema& schema, Offer offer, policy::ArgumentPath path)
    : m_path(std::move(path)), m_offered(offeredPaths(schema, offer)),
      m_list(new WordPicker("argument", tr("Argument"))),
      m_typed(new WordField("argumentPath", tr("Name of the argument"), m_path.segments.join('.'))) {
    m_list->setFont(monoFont());
    for (const policy::ArgumentPath& offered : m_offered) {
        m_list->addItem(visibleText(policy::describe(offered)));
        m_list->setItemData(m_list->count() - 1, plainToolTip(argumentAt(schema, offered).description),
                            Qt::ToolTipRole);
    }
    m_list->addItem(tr("the argument named"));
    const auto found = std::ranges::find(m_offered, m_path);
    m_list->setCurrentIndex(static_cast<int>(found - m_offered.begin()));

    m_typed->setFont(monoFont());
    m_typed->setPlaceholderText(tr("options.name"));
    m_typed->setToolTip(tr("Keys joined by dots. * is each item of a list, and a final ** any text below."));

    auto* flow = new FlowLayout(this);
    flow->addWidget(m_list);
    flow->addWidget(m_typed);
    m_typed->setVisible(found == m_offered.end());

    connect(m_list, &QComboBox::activated, this, &ArgumentPicker::pick);
    connect(m_typed, &QLineEdit::textEdited, this, &ArgumentPicker::takeTypedPath);
}

void ArgumentPicker::updateWording(policy::RuleKind kind) {
    for (int index = 0; index < std::ssize(m_offered); ++index) {
        m_list->setItemText(index, visibleText(policy::describe(m_offered.at(index), kind)));
    }
}

void ArgumentPicker::pick(int index) {
    const bool isTyped = index == static_cast<int>(m_offered.size());
    m_typed->setVisible(isTyped);
    if (isTyped) {
        m_typed->setText(m_path.segments.join('.'));
        m_typed->selectAll();
        m_typed->setFocus();
        return;
    }
    m_path = m_offered.at(index);
    emit edited(nullptr);
}

void ArgumentPicker::takeTypedPath(const QString& text) {
    // A leading "args." stays, since a tool may well have an argument of that name.
    m_path = {text.trimmed().split('.')};
    emit edited(m_typed);
}

} // namespace toolsluice::gui
