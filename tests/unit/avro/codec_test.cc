#include "base/text.h"
#include "fixtures.h"

namespace cadastre::avro {
namespace {

const std::string kNulls = "{'type':'array','items':'null'}";
const std::string kInts = "{'type':'array','items':'int'}";
const std::string kEnum = "{'type':'enum','name':'E','symbols':['A','B']}";

TEST(AvroCodec, JsonAndBytesConvertBothWays) {
  const std::array<std::string, 3> cases[] = {
      {"'null'", "null", ""},
      {"'boolean'", "true", "01"},
      {"'int'", "-2147483648", "ffffffff0f"},
      {"'long'", "9223372036854775807", "feffffffffffffffff01"},
      {"'float'", "0.1", "cdcccc3d"},
      {"'float'", "'-Infinity'", "000080ff"},
      {"'double'", "-0.0", "0000000000000080"},
      {"'double'", "5e-324", "0100000000000000"},
      {"'double'", "'NaN'", "000000000000f87f"},
      {"'string'", "'é'", "04c3a9"},
      {"'bytes'", "'Êþ'", "cafe"},
      {"['null','bytes']", "{'bytes':'Êþ'}", "0204cafe"},
      {kEnum, "'B'", "02"},
      {"{'type':'map','values':" + kInts + "}", "{'k':[1,2],'':[]}", "04026b04020400000000"},
      {record("{'name':'a','type':['null','R']}", "n.R"), "{'a':{'n.R':{'a':null}}}", "0200"},
  };
  for (const auto& [text, value, hex] : cases) {
    EXPECT_EQ(to_hex(must(schema(text)->encode(json(value), {}))), hex);
    EXPECT_EQ(must(schema(text)->decode(*from_hex(hex), {})), json(value));
  }
}

TEST(AvroCodec, AFieldLeftOutTakesItsDefault) {
  const SchemaPtr type = schema(record("{'name':'a','type':['null','int'],'default':3}"));
  EXPECT_EQ(to_hex(must(type->encode("{}", {}))), "0206");
}

TEST(AvroCodec, BlocksMayStateTheirSize) {
  EXPECT_EQ(must(schema(kInts)->decode(*from_hex("03040204020600"), {})), "[1,2,3]");
}

TEST(AvroCodec, JsonThatDoesNotFitNamesThePlace) {
  const std::string order = record("{'name':'a','type':" + kInts + "}");
  const std::array<std::string, 3> cases[] = {
      {order, "{'a':[1,2147483648]}", "a[1]: expected an int"},
      {order, "{'a':[1.5]}", "a[0]: expected an int"},
      {order, "{}", "a: this field is missing"},
      {order, "{'a':[],'b':1}", "no field \"b\""},
      {order, "{'a':[]", "line 1"},
      {"['null','string']", "'x'", "as in {\"string\": ...}"},
      {"'float'", "1e39", "range of a float"},
      {"'bytes'", "'€'", "U+00FF"},
      {kEnum, "'C'", "a symbol of E"},
      {record("{'name':'a','type':'R','default':{}}"), "{}", "nested deeper"},
  };
  for (const auto& [text, value, cause] : cases)
    EXPECT_TRUE(fails_with(schema(text)->encode(json(value), {}), ErrorCode::kInvalidData, cause));
}

TEST(AvroCodec, BadBytesAreAQuickError) {
  const std::array<std::string, 3> cases[] = {
      {"'long'", "80", "truncated"},
      {"'long'", "ffffffffffffffffff02", "longer than 64 bits"},
      {"'int'", "8080808010", "longer than 32 bits"},
      {"'int'", "0200", "left over"},
      {"'boolean'", "02", "neither 0 nor 1"},
      {"'string'", "feffffffffffffff7f", "truncated"},
      {"'string'", "01", "a length is -1"},
      {"'string'", "02ff", "not UTF-8"},
      {kEnum, "04", "names symbol 2"},
      {"['null']", "01", "names branch -1"},
      {kNulls, "feffffffffffffff7f00", "far more values"},
      {kNulls, "ffffffffffffffffff010000", "far more values"},
      {"{'type':'array','items':" + kNulls + "}", "0480897a0080897a0000", "far more values"},
      {"{'type':'array','items':" +
           record("{'name':'" + std::string(4000, 'a') + "','type':'null'}") + "}",
       "c0843d00", "limit of 64 MiB"},
      {record("{'name':'a','type':'R'}"), "", "nested deeper"},
  };
  for (const auto& [text, hex, cause] : cases)
    EXPECT_TRUE(
        fails_with(schema(text)->decode(*from_hex(hex), {}), ErrorCode::kInvalidData, cause));
}

}  // namespace
}  // namespace cadastre::avro
