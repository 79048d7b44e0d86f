#include "core/risk/reading/definition.h"

#include "core/base/text.h"
#include "core/json/json.h"
#include "core/risk/reading/terms.h"
#include "core/tool/argument_schema.h"

#include <algorithm>

namespace toolsluice::risk {

namespace {

class ArgumentCollector {
public:
    explicit ArgumentCollector(const Json& root) : m_root(root) {}

    std::vector<Argument> collect() {
        addProperties(m_root, 0);
        return std::move(m_arguments);
    }

private:
    /// The schema, and those that it refers to or is composed of.
    std::vector<const Json*> shapesOf(const Json& schema) {
        std::vector<const Json*> shapes{&schema};
        const auto add = [&](const Json* shape) {
            if (shape != nullptr && m_stepsLeft > 0 &&
                std::find(shapes.begin(), shapes.end(), shape) == shapes.end()) {
                --m_stepsLeft;
                shapes.push_back(shape);
            }
        };
        // The list grows as it is read.
        std::size_t next = 0;
        while (next < shapes.size()) {
            const Json& shape = *shapes[next++];
            add(referredTo(shape, m_root));
            add(findMember(shape, "items"));
            for (const char* keyword : {"anyOf", "oneOf", "allOf"}) {
                if (const Json* options = findMember(shape, keyword);
                    options != nullptr && options->is_array()) {
                    std::for_each(options->begin(), options->end(),
                                  [&](const Json& option) { add(&option); });
                }
            }
        }
        return shapes;
    }

    static QStringList choicesOf(const Json& shape) {
        QStringList choices;
        if (const auto constant = stringMember(shape, "const")) {
            choices.append(*constant);
        }
        if (const Json* values = findMember(shape, "enum"); values != nullptr && values->is_array()) {
            for (const Json& value : *values) {
                if (value.is_string()) {
                    choices.append(value.get<QString>());
                }
            }
        }
        return choices;
    }

    static bool isRequiredIn(const Json& shape, const std::string& name) {
        const Json* names = findMember(shape, "required");
        return names != nullptr && names->is_array() &&
               std::find(names->begin(), names->end(), Json(name)) != names->end();
    }

    void addArgument(const QString& name, const Json& schema) {
        Argument argument{.name = name,
                          .description = stringMember(schema, "description").value_or(QString())};
        for (const Json* shape : shapesOf(schema)) {
            argument.choices += choicesOf(*shape);
        }
        const QString type = stringMember(schema, "type").value_or("string");
        argument.isFreeText = argument.choices.isEmpty() && (type == "string" || type == "array");
        if (const Terms terms = termsOfName(name); !terms.empty()) {
            argument.senses = terms.back().senses;
            argument.words = sensesOf(terms);
        }
        m_arguments.push_back(std::move(argument));
    }

    void addProperties(const Json& schema, int depth) {
        for (const Json* shape : shapesOf(schema)) {
            const Json* properties = findMember(*shape, "properties");
            if (properties == nullptr || !properties->is_object()) {
                continue;
            }
            for (auto property = properties->begin(); property != properties->end() && m_stepsLeft > 0;
                 ++property) {
                --m_stepsLeft;
                addArgument(toQString(property.key()), *property);
                m_arguments.back().isRequired = depth == 0 && isRequiredIn(*shape, property.key());
                if (depth == 0) {
                    addProperties(*property, depth + 1);
                }
            }
        }
    }

    const Json& m_root;
    std::vector<Argument> m_arguments;
    /// References can make a small schema unfold into a huge one.
    int m_stepsLeft = 2000;
};

constexpr qsizetype maxNameLength = 300;
constexpr qsizetype maxDescriptionLength = 4000;

/// "No INSERT or DELETE" admits no mutation, and "not read-only" promises nothing.
Senses affirmedSenses(const Terms& sentence) {
    Senses senses;
    bool followsNegation = false;
    for (const Term& term : sentence) {
        if (!followsNegation) {
            senses.add(term.senses);
        } else if (term.has(Sense::ReadOnly)) {
            senses.add({Sense::Mutation});
        }
        followsNegation = term.has(Sense::Negation);
    }
    if (senses.has(Sense::Negation)) {
        senses.remove({Sense::Mutation});
    }
    return senses;
}

/// "Only SELECT is allowed" states a limit. "Use only SELECT" asks the agent to keep one.
bool statesLimit(const Terms& sentence) {
    const auto limit =
        std::ranges::find_if(sentence, [](const Term& term) { return term.has(Sense::ReadOnly); });
    const auto instructs = [](const Term& term) {
        return term.isVerb() && term.form == WordForm::Base && !term.has(Sense::Question);
    };
    constexpr std::ptrdiff_t reach = 5;
    const Terms nearby(limit - std::min(reach, limit - sentence.begin()),
                       limit + std::min(reach, sentence.end() - limit));
    // As in "It is wrapped in a SELECT statement".
    const bool isInPassing = limit != sentence.end() && limit->has(Sense::Sql) &&
                             std::any_of(sentence.begin(), limit, [](const Term& term) {
                                 return term.has(Sense::Preposition) && !term.endsLabel();
                             });
    return sensesOf(nearby).has(Sense::Enforced) ||
           (!isInPassing && std::none_of(sentence.begin(), limit, instructs));
}

bool mayHoldQuery(const Argument& argument) {
    return argument.isFreeText && argument.words.hasAny({Sense::Query, Sense::Sql, Sense::CodeArgument});
}

void addArgumentContext(Argument& argument, Context& context) {
    if (argument.senses.has(Sense::Money)) {
        context.anywhere.add({Sense::Money});
    }
    context.drivesInterface = context.drivesInterface || argument.senses.has(Sense::Interface);
    if (!mayHoldQuery(argument)) {
        return;
    }
    Senses said = argument.words;
    for (const Terms& sentence : openingSentencesOf(argument.description)) {
        said.add(affirmedSenses(sentence));
    }
    // A `query_id` or a `sql_dialect` holds no statement.
    const bool speaksSql =
        said.has(Sense::Sql) && argument.senses.hasAny({Sense::Query, Sense::CodeArgument});
    // The words to search for may well be "postgres".
    argument.takesSql = speaksSql && (argument.senses.has(Sense::Sql) || !said.has(Sense::Searching));
    if (speaksSql) {
        context.anywhere.add(said);
    } else if (said.has(Sense::Searching)) {
        context.anywhere.add({Sense::Searching});
    }
}

} // namespace

QString Argument::shownName() const {
    constexpr qsizetype maxShownLength = 60;
    return visibleText(shortened(name, maxShownLength));
}

std::vector<Argument> argumentsOf(const Json& schema) {
    return ArgumentCollector(schema).collect();
}

std::vector<Terms> openingSentencesOf(const QString& description) {
    return sentencesOf(QStringView(description).trimmed().left(maxDescriptionLength));
}

Definition::Definition(const Tool& tool)
    : name(termsOfName(QStringView(tool.name).left(maxNameLength))),
      sentences(openingSentencesOf(tool.description.trimmed().isEmpty() ? tool.title : tool.description)),
      arguments(argumentsOf(*tool.inputSchema)), context{sensesOf(name), sensesOf(name)} {
    for (const Terms& sentence : sentences) {
        Senses said = affirmedSenses(sentence);
        if (&sentence != &sentences.front() && !statesLimit(sentence)) {
            said.remove({Sense::ReadOnly});
        }
        context.anywhere.add(said);
    }
    for (Argument& argument : arguments) {
        addArgumentContext(argument, context);
    }
    context.drivesInterface = context.drivesInterface || context.name.has(Sense::Interface) ||
                              (!sentences.empty() && sensesOf(sentences.front()).has(Sense::Interface));
    context.mayTakeQuery = arguments.empty() || std::any_of(arguments.begin(), arguments.end(), mayHoldQuery);
    const bool isNamedForQuerying = context.name.has(Sense::Query) &&
                                    (context.name.has(Sense::Database) || name.back().has(Sense::Query));
    context.queriesDatabase = isNamedForQuerying && context.anywhere.has(Sense::Database) &&
                              !context.anywhere.has(Sense::Searching);
}

std::optional<QString> Definition::quoteFor(Sense sense) const {
    for (const Terms& sentence : sentences) {
        for (const Term& term : sentence) {
            if (term.has(Sense::Negation)) {
                break;
            }
            if (term.has(sense)) {
                return quoteOf(term, term);
            }
        }
    }
    return std::nullopt;
}

} // namespace toolsluice::risk
