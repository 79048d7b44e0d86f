#include "core/json/json.h"
#include "core/tool/argument_schema.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

namespace toolsluice::test {

namespace {

ArgumentSchema schemaOf(const QByteArray& text) {
    return readArgumentSchema(json(requoted(text)));
}

QStringList argumentNames(const ArgumentSchema& schema) {
    QStringList names;
    for (const Argument& argument : schema.arguments) {
        names.append(argument.name());
    }
    return names;
}

} // namespace

class ArgumentSchemaTest : public QObject {
    Q_OBJECT

private slots:
    void listsNestedArgumentsInOrder() {
        const auto schema = schemaOf("{'required':['z'],'properties':{"
                                     "'z':{'type':'array','items':{'properties':{'id':{'type':'integer'}}}},"
                                     "'a':{'required':['url'],'properties':{'url':{'type':'string',"
                                     "'format':'uri','description':'Where','default':'x'}}}}}");
        QCOMPARE(argumentNames(schema), (QStringList{"z", "z.*", "z.*.id", "a", "a.url"}));
        QVERIFY(!schema.isCut);
        QVERIFY(schema.find({"z"})->isAlwaysRequired);
        const Argument& url = *schema.find({"a", "url"});
        QVERIFY(url.isRequired && !url.isAlwaysRequired);
        QCOMPARE(url.format, "uri");
        QCOMPARE(url.description, "Where");
        QCOMPARE(compactJson(**url.defaultValue), "\"x\"");
    }

    void readsAnOptionalEnumThroughAReference() {
        const auto schema = schemaOf("{'$defs':{'a/b':{'enum':['x','y']}},'properties':{'mode':{"
                                     "'anyOf':[{'$ref':'#/$defs/a~1b'},{'type':'null'}]}}}");
        const Argument& mode = *schema.find({"mode"});
        QCOMPARE(mode.soleType(), ValueType::String);
        QVERIFY(mode.accepts(ValueType::Null));
        QCOMPARE(mode.choices.size(), 2U);
    }

    void keepsOnlyWhatAllAlternativesDemand() {
        const auto schema =
            schemaOf("{'allOf':[{'required':['c'],'properties':{'c':{}}}],'oneOf':["
                     "{'required':['k','a'],'properties':{'k':{'const':1},'a':{'enum':['x']}}},"
                     "{'required':['k'],'properties':{'k':{'const':2},'a':{'type':'string'}}}]}");
        QVERIFY(schema.find({"c"})->isRequired && schema.find({"k"})->isRequired);
        QCOMPARE(schema.find({"k"})->choices.size(), 2U);
        QVERIFY(!schema.find({"a"})->isRequired);
        QVERIFY(schema.find({"a"})->choices.empty());
    }

    void unrollsRecursionOnce() {
        const auto schema =
            schemaOf("{'properties':{'name':{},'child':{'$ref':'#'},'loop':{'$ref':'#/properties/loop'}}}");
        QCOMPARE(argumentNames(schema), (QStringList{"name", "child", "child.name", "child.loop", "loop"}));
        QCOMPARE(schema.find({"child"})->soleType(), ValueType::Object);
        QVERIFY(schema.isCut);
    }

    void boundsASchemaThatExplodes_data() {
        QTest::addColumn<QString>("level");
        QTest::newRow("alternatives") << "{'anyOf':[R,R,R,R]}";
        QTest::newRow("parts") << "{'allOf':[R,R,R,R],'properties':{'a':R}}";
        QTest::newRow("members") << "{'properties':{'a':R,'b':R,'c':R,'d':R}}";
    }

    void boundsASchemaThatExplodes() {
        QFETCH(QString, level);
        QStringList levels;
        for (int index = 1; index <= 30; ++index) {
            levels.append(QString(level).replace("R", QString("{'$ref':'#/d/%1'}").arg(index)));
        }
        const auto schema = schemaOf("{'properties':{'big':{'$ref':'#/d/0'},'last':{'type':'string'}},'d':[" +
                                     levels.join(',').toUtf8() + "]}");
        QVERIFY(schema.isCut);
        QVERIFY(schema.arguments.size() <= 2000);
        QCOMPARE(schema.find({"last"})->soleType(), ValueType::String);
    }

    void leavesNonsenseUntyped() {
        QVERIFY(schemaOf("[1]").arguments.empty());
        const auto schema = schemaOf("{'required':7,'properties':{'a':true,'b':{'type':5,'$ref':'other.json',"
                                     "'properties':[],'items':3}}}");
        QCOMPARE(argumentNames(schema), (QStringList{"a", "b"}));
        QVERIFY(schema.find({"b"})->types.empty());
    }

    void findsTheUnitOfANumber() {
        const auto unitOf = [](const QByteArray& name, const QByteArray& description,
                               const QByteArray& type = "integer") {
            return schemaOf("{'properties': {'" + name + "': {'type': '" + type + "', 'description': '" +
                            description + "'}}}")
                .arguments.at(0)
                .unit();
        };
        QCOMPARE(unitOf("amount", "The amount to refund in cents."), "cents");
        QCOMPARE(unitOf("amount", "In the smallest currency unit"), "smallest units, such as cents");
        QCOMPARE(unitOf("timeout_ms", ""), "ms");
        QCOMPARE(unitOf("priceUsd", ""), "USD");
        QCOMPARE(unitOf("items", "How many, in total"), "");
        QCOMPARE(unitOf("note", "Give it in cents", "string"), "");
    }
};

REGISTER_TEST(ArgumentSchemaTest)

} // namespace toolsluice::test

#include "argument_schema_test.moc"
