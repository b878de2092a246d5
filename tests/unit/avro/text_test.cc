#include <fmt/core.h>

#include "fixtures.h"

namespace cadastre::avro {
namespace {

Result<SchemaPtr> parse_as(Strictness strictness, const std::string& text) {
  return avro_format().parse(json(text), {}, {.strictness = strictness});
}

TEST(AvroText, StoredTextHasOneLayout) {
  const std::pair<std::string, std::string> cases[] = {
      {"\xEF\xBB\xBF {'type':'int'} // note\r\n", "'int'"},
      {"{'b':1.50,'type':'int','a':[1e10,-0,0.0001,123456789012345678901],'doc':'x'}",
       "{'type':'int','b':1.5,'a':[1.0E10,0,1.0E-4,123456789012345678901]}"},
      {"{'aliases':['Old','x.Y','.Z'],'size':4,'p':1,'doc':'é','name':'a.b.F','namespace':'no',"
       "'type':'fixed'}",
       "{'type':'fixed','name':'F','namespace':'a.b','doc':'é','size':4,'p':1,"
       "'aliases':['Old','x.Y','.Z']}"},
      {"{'default':'A','symbols':['A'],'aliases':[],'name':'E','type':'enum'}",
       "{'type':'enum','name':'E','symbols':['A'],'default':'A'}"},
      {record("{'p':1,'aliases':['b'],'order':'IGNORE','default':'NaN','type':'float','name':'a'}"),
       record(
           "{'name':'a','type':'float','default':'NaN','order':'ignore','aliases':['b'],'p':1}")},
      {record("{'name':'a','type':{'type':'F','lost':1}},"
              "{'name':'b','type':{'type':'fixed','name':'F','namespace':'','size':1}},"
              "{'name':'c','type':['null','n.R']}",
              "n.R"),
       "{'type':'record','name':'R','namespace':'n','fields':["
       "{'name':'a','type':{'type':'fixed','name':'F','namespace':'','size':1}},"
       "{'name':'b','type':'F'},{'name':'c','type':['null','R']}]}"},
      {record("{'name':'a','type':" + record("", "S") + "},{'name':'b','type':" + record("", "S") +
              "}"),
       record("{'name':'a','type':" + record("", "S") + "},{'name':'b','type':'S'}")},
  };
  for (const auto& [source, stored] : cases) {
    EXPECT_EQ(schema(source)->text(), json(stored));
    EXPECT_EQ(schema(stored)->text(), json(stored));
  }
}

TEST(AvroText, RefusalsNameThePlaceAndTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"'int' x", "text follows"},
      {"7", "a type is a name"},
      {"{'type':{'type':'int'}}", "must be a string"},
      {record("\n{'name':'a','type':'Strng'}", "n.R"),
       "line 2, column 20: unknown type \"n.Strng\""},
      {record("{'name':'a'}"), "needs \"type\""},
      {record("'a'"), "a field must be an object"},
      {record("", "int"), "is a primitive type"},
      {record("{'name':'a-b','type':'int'}"), "not a valid field name"},
      {record("", "my-org.R"), "part of a namespace"},
      {record("{'name':'a','type':'int'},{'name':'a','type':'int'}"), "two fields named"},
      {record("{'name':'a','type':'int','order':'up'}"), "\"order\" must be"},
      {record("{'name':'a','type':'int','aliases':'b'}"), "array of strings"},
      {record("{'name':'a','type':'int','default':2147483648}"), "default of field \"a\""},
      {record("{'name':'a','type':'double','default':'x'}"), "default of field \"a\""},
      {record("{'name':'a','type':['null','R'],'default':{'a':1}}"), "default of field \"a\""},
      {record("{'name':'a','type':" + record("") + "}"), "already defined differently"},
      {"{'type':'enum','name':'E','symbols':['A','A']}", "appears twice"},
      {"{'type':'enum','name':'E','symbols':['A'],'default':'B'}", "one of the symbols"},
      {"{'type':'fixed','name':'F','size':-1}", "\"size\" must be"},
      {"{'type':'map'}", "needs \"values\""},
      {"['int',['null']]", "cannot hold a union"},
      {"['int',{'type':'int','logicalType':'date'}]", "two branches"},
      {std::string(300, '[') + std::string(300, ']'), "limit of 256 levels"},
      {std::string(100'000, '['), "limit of 256 levels"},
  };
  for (const auto& [text, cause] : cases)
    EXPECT_TRUE(fails_with(parse_as(Strictness::kNew, text), ErrorCode::kInvalidSchema, cause));
}

TEST(AvroText, OnlyNewSchemasNeedStrictNamesAndDefaults) {
  for (const std::string& text :
       {record("", "my-org.Größe"), record("{'name':'a','type':'string','default':null}")}) {
    EXPECT_FALSE(parse_as(Strictness::kNew, text));
    EXPECT_TRUE(parse_as(Strictness::kValid, text));
  }
  EXPECT_FALSE(parse_as(Strictness::kValid, record("", "a-b")));
  EXPECT_TRUE(parse_as(Strictness::kStored, record("", "a-b")));
  EXPECT_TRUE(parse_as(Strictness::kNew, record("{'name':'a','type':['null','int'],'default':1}")));
}

TEST(AvroText, NormalizingSortsAndLosesNothing) {
  const std::pair<std::string, std::string> cases[] = {
      {"{'type':'bytes','a':{'z':1,'b':2},'scale':0,'precision':4,'logicalType':'decimal'}",
       "{'type':'bytes','logicalType':'decimal','precision':4,'a':{'b':2,'z':1},'scale':0}"},
      {"{'type':'int','logicalType':'uuid','a':1}", "{'type':'int','a':1,'logicalType':'uuid'}"},
      {"{'type':'error','name':'R','doc':'','fields':[],'aliases':['B','A']}",
       "{'type':'record','name':'R','fields':[],'aliases':['A','B']}"},
      {record("{'name':'a','type':['null','double'],'default':1},"
              "{'name':'b','type':'float','default':9007199254740993}"),
       record("{'name':'a','type':['null','double'],'default':1.0},"
              "{'name':'b','type':'float','default':9007199254740993}")},
  };
  for (const auto& [source, normal] : cases)
    EXPECT_EQ(must(schema(source)->normalized_text()), json(normal));
}

TEST(AvroText, ReferencedTypesPrintByNameUnlessNestedOrResolved) {
  const std::string inner = "{'type':'enum','name':'E','symbols':['A']}";
  const std::string outer = record("{'name':'e','type':" + inner + "}", "Outer");
  const std::vector<Dependency> references = {{"any", "s", 1, schema(outer)}};
  const std::string user = record("{'name':'o','type':'Outer'}");
  const SchemaPtr referring = schema(user, references);
  EXPECT_EQ(referring->text(), user);
  const std::string resolved = record("{'name':'o','type':" + outer + "}");
  EXPECT_EQ(must(referring->render("resolved")), resolved);
  EXPECT_EQ(must(referring->render("other")), user);
  EXPECT_TRUE(referring->equivalent(*schema(resolved)));
  EXPECT_EQ(schema(resolved, references)->text(), user);
  EXPECT_EQ(schema("['null','E']", references)->text(), json("['null'," + inner + "]"));

  const Dependency rival = {"rival", "t", 1, schema("{'type':'enum','name':'E','symbols':['B']}")};
  EXPECT_TRUE(fails_with(avro_format().parse(user, std::vector{references[0], rival}, {}),
                         ErrorCode::kInvalidSchema, "two references define \"E\""));
}

TEST(AvroText, EquivalenceIgnoresOnlyTheOrderOfPropsAndAliases) {
  const auto with = [](const std::string& rest) {
    return schema(record("{'name':'a','type':['null','R']," + rest + "}"));
  };
  const SchemaPtr base = with("'x':1,'y':2,'aliases':['b','c']");
  EXPECT_TRUE(base->equivalent(*with("'y':2,'x':1,'aliases':['c','b']")));
  for (const std::string extra : {"'doc':'d'", "'default':null", "'x':2", "'aliases':['b']"})
    EXPECT_FALSE(base->equivalent(*with("'x':1,'y':2,'aliases':['b','c']," + extra))) << extra;
}

TEST(AvroText, TagsAreListedAndEdited) {
  using Kind = TaggedEntity::Kind;
  const SchemaPtr tagged = schema(
      record("{'name':'a','type':['null','int'],'doc':'d','confluent:tags':['OLD']}", "n.R"));
  ASSERT_EQ(tagged->tags().size(), 1U);
  EXPECT_EQ(tagged->tags()[0].path, "n.R.a");
  EXPECT_EQ(tagged->outline().at(1).type, "null | int");
  EXPECT_EQ(tagged->top_level_fields(), std::vector<std::string>{"a"});
  EXPECT_EQ(must(tagged->record_type("")).name, "n.R");

  const TaggedEntity add[] = {{Kind::kRecord, "n.R", {"PII", "PII"}}};
  const TaggedEntity remove[] = {{Kind::kField, "R.a", {"OLD"}}};
  EXPECT_EQ(must(tagged->text_with_tags(add, remove)),
            json("{'type':'record','name':'R','namespace':'n','fields':["
                 "{'name':'a','type':['null','int'],'doc':'d'}],'confluent:tags':['PII']}"));
  const TaggedEntity unknown[] = {{Kind::kField, "n.R.b", {"PII"}}};
  EXPECT_TRUE(fails_with(tagged->text_with_tags(unknown, {}), ErrorCode::kInvalidSchema, "n.R.b"));
}

TEST(AvroText, SurveyTellsWhatIsDefinedAndWhatIsNeeded) {
  const Survey survey = must(avro_format().survey(
      record("{'name':'a','type':['R',\n'Other','x.Far']},{'name':'b','type':'Other'}", "n.R")));
  EXPECT_EQ(survey.provides, std::vector<std::string>{"n.R"});
  ASSERT_EQ(survey.needs.size(), 2U);
  EXPECT_EQ(survey.needs[0].name, "n.Other");
  EXPECT_EQ(survey.needs[0].line, 2);
  EXPECT_EQ(survey.needs[1].name, "x.Far");
}

TEST(AvroText, ALongChainOfReferencesNeedsNoDeepStack) {
  std::vector<Dependency> chain = {{"T0", "T0", 1, schema(record("", "T0"))}};
  for (int i = 1; i < 2000; ++i) {
    const std::string name = fmt::format("T{}", i);
    const std::string field = fmt::format("{{'name':'a','type':['null','T{}']}}", i - 1);
    chain.push_back({name, name, 1, schema(record(field, name), {chain.back()})});
  }
  const SchemaPtr top = schema("'T1999'", chain);
  EXPECT_NE(must(top->render("resolved")).find("T0"), std::string::npos);
}

}  // namespace
}  // namespace cadastre::avro
