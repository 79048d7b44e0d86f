#include "gui/widgets/arguments_form.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "gui/widgets/argument_field.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>

namespace toolsluice::gui {

namespace {

constexpr std::size_t maxFormFields = 80;
constexpr qsizetype longestFieldName = 48;

/// An object whose members are known is edited through them; whatever is inside an array, as part of it.
bool needsField(const ArgumentSchema& schema, std::size_t index) {
    const auto hasKnownMembers = [&](const Argument& argument) {
        const auto next = std::size_t(&argument - schema.arguments.data()) + 1;
        return argument.soleType() == ValueType::Object && next < schema.arguments.size() &&
               schema.arguments[next].path.size() > argument.path.size();
    };
    const Argument& argument = schema.arguments[index];
    for (qsizetype depth = 1; depth < argument.path.size(); ++depth) {
        if (!hasKnownMembers(*schema.find(argument.path.first(depth)))) {
            return false;
        }
    }
    return !hasKnownMembers(argument);
}

const Json* valueAtPath(const Json& root, const QStringList& path) {
    const Json* value = &root;
    for (const QString& key : path) {
        value = value ? findMember(*value, key.toStdString()) : nullptr;
    }
    return value;
}

/// False if both give a value for the same place.
bool mergeArguments(Json& target, const Json& added) {
    if (!target.is_object() || !added.is_object()) {
        return false;
    }
    for (const auto& member : added.items()) {
        if (!target.contains(member.key())) {
            target[member.key()] = member.value();
        } else if (!mergeArguments(target[member.key()], member.value())) {
            return false;
        }
    }
    return true;
}

Json wrappedInPath(Json value, const QStringList& path) {
    for (auto key = path.rbegin(); key != path.rend(); ++key) {
        Json object = Json::object();
        appendMember(object, key->toStdString(), std::move(value));
        value = std::move(object);
    }
    return value;
}

} // namespace

ArgumentsForm::ArgumentsForm(QWidget* parent) : QWidget(parent), m_layout(new QVBoxLayout(this)) {
    setObjectName("argumentsForm");
    m_layout->setContentsMargins(0, 0, 0, 0);
    m_layout->setSpacing(12);
    setSchema(Json());
}

void ArgumentsForm::setSchema(const Json& inputSchema) {
    m_fields.clear();
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    delete m_layout->takeAt(0);
    const ArgumentSchema schema = readArgumentSchema(inputSchema);
    for (std::size_t index = 0; index < schema.arguments.size() && m_fields.size() < maxFormFields; ++index) {
        if (needsField(schema, index)) {
            const Argument& argument = schema.arguments[index];
            addField(argument, schema.find(argument.path + QStringList{"*"}));
        }
    }
    if (m_fields.empty()) {
        m_layout->addWidget(paragraph(tr("This tool names no arguments."), TextStyle::Muted));
    }
    ArgumentField* other = addField({.types = {ValueType::Object}}, nullptr);
    m_addOther = makeButton(tr("+ Other arguments"), "otherArguments", ButtonStyle::Link);
    m_layout->addWidget(m_addOther);
    m_layout->addStretch();
    showOtherArguments(false);
    connect(m_addOther, &QPushButton::clicked, this, [this, other] {
        showOtherArguments(true);
        other->setFocus();
    });
    emit changed();
}

ArgumentField* ArgumentsForm::addField(const Argument& argument, const Argument* item) {
    auto* row = new QWidget;
    auto* field = new ArgumentField(argument, item, row);
    auto* heading = new QHBoxLayout;
    heading->setSpacing(8);
    heading->addWidget(
        argument.path.isEmpty()
            ? plainLabel(tr("Other arguments"))
            : plainLabel(shortened(visibleText(argument.name()), longestFieldName), TextStyle::Code));
    heading->itemAt(0)->widget()->setMinimumWidth(1);
    if (argument.isAlwaysRequired) {
        heading->addWidget(plainLabel(tr("required"), TextStyle::Caption));
    }
    heading->addStretch();
    auto* column = new QVBoxLayout(row);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(3);
    column->addLayout(heading);
    column->addWidget(field);
    m_layout->addWidget(row);
    m_fields.push_back(field);
    connect(field, &ArgumentField::changed, this, &ArgumentsForm::changed);
    return field;
}

void ArgumentsForm::showOtherArguments(bool isShown) {
    m_fields.back()->parentWidget()->setVisible(isShown);
    m_addOther->setVisible(!isShown);
}

Result<SharedJson> ArgumentsForm::arguments() const {
    Json all = Json::object();
    for (const ArgumentField* field : m_fields) {
        const QString name = field->editor()->accessibleName();
        const auto value = field->value();
        if (!value) {
            return failure(tr("%1: %2").arg(name, value.error().message));
        }
        if (*value && !mergeArguments(all, wrappedInPath(***value, field->argument().path))) {
            return failure(tr("%1: One of them is also filled in above.").arg(name));
        }
    }
    return SharedJson(std::move(all));
}

QStringList ArgumentsForm::missingArguments() const {
    const auto given = arguments();
    QStringList missing;
    for (const ArgumentField* field : m_fields) {
        if (given && field->argument().isAlwaysRequired && !valueAtPath(**given, field->argument().path)) {
            missing.append(field->argument().name());
        }
    }
    return missing;
}

} // namespace toolsluice::gui
