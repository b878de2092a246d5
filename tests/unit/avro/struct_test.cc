#include <map>
#include <unordered_map>

#include "base/text.h"
#include "cadastre/avro.h"
#include "fixtures.h"

namespace cadastre::avro {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;
using std::chrono::sys_time;

enum class State : int8_t { kOpen = -3, kPaid = 7 };
void avro_mapping(Symbols<State>& symbols) {
  symbols.add("OPEN", State::kOpen).add("PAID", State::kPaid);
}

struct Card {
  std::string last4;
  bool operator==(const Card&) const = default;
};
void avro_mapping(Fields<Card>& fields) { fields.add("last4", &Card::last4); }

struct Cash {
  float change = 0;
  bool operator==(const Cash&) const = default;
};
void avro_mapping(Fields<Cash>& fields) { fields.add("change", &Cash::change); }

struct Order {
  int64_t id = 0;
  State state = State::kOpen;
  std::optional<std::string> note;
  std::vector<int32_t> counts;
  std::map<std::string, double> prices;
  std::optional<std::variant<Cash, Card>> payment;
  std::array<uint8_t, 2> check = {};
  std::vector<bool> flags;
  std::chrono::sys_days day;
  Decimal total;
  bool operator==(const Order&) const = default;
};
void avro_mapping(Fields<Order>& fields) {
  fields.add("id", &Order::id).add("state", &Order::state).add("note", &Order::note);
  fields.add("counts", &Order::counts).add("prices", &Order::prices);
  fields.add("payment", &Order::payment).add("check", &Order::check).add("flags", &Order::flags);
  fields.add("day", &Order::day).add("total", &Order::total);
}

const std::string kState = "{'type':'enum','name':'State','symbols':['PAID','OPEN']}";
const std::string kOrder = record(
    "{'name':'state','type':" + kState + "},{'name':'id','type':'long'}," +
    "{'name':'note','type':['string','null']},"
    "{'name':'counts','type':{'type':'array','items':'int'}},"
    "{'name':'prices','type':{'type':'map','values':'double'}},"
    "{'name':'payment','type':['null'," +
    record("{'name':'last4','type':'string'}", "Card") + "," +
    record("{'name':'change','type':'float'}", "Cash") +
    "]},{'name':'check','type':{'type':'fixed','name':'Check','size':2}},"
    "{'name':'flags','type':{'type':'array','items':'boolean'}},"
    "{'name':'day','type':{'type':'int','logicalType':'date'}},"
    "{'name':'total','type':{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}},"
    "{'name':'unmapped','type':'string','default':'x'}");

Order full_order() {
  return {300,        State::kPaid,   "é",
          {1, -2},    {{"tea", 2.5}}, Card{"42"},
          {'o', 'k'}, {true, false},  std::chrono::sys_days(std::chrono::days(3)),
          {-129, 2}};
}

template <typename T>
Result<std::string> write(const std::string& text, const T& value) {
  Result<Writer<T>> writer = Writer<T>::create(schema(text));
  if (!writer) return writer.error();
  std::string bytes = "kept";
  const Result<void> done = writer->write(value, bytes);
  EXPECT_EQ(done ? bytes.substr(0, 4) : bytes, "kept");
  if (!done) return done.error();
  return bytes.substr(4);
}

template <typename T>
Result<T> read(const std::string& writer, const std::string& value, const std::string& reader) {
  Result<Reader<T>> plan = Reader<T>::create(schema(writer), schema(reader));
  if (!plan) return plan.error();
  return plan->read(must(schema(writer)->encode(json(value), {})));
}

TEST(AvroStructs, WriteWhatTheJsonCodecReadsAndReadItBack) {
  const std::string bytes = must(write(kOrder, full_order()));
  EXPECT_EQ(must(schema(kOrder)->decode(bytes, {})),
            json("{'state':'PAID','id':300,'note':{'string':'é'},'counts':[1,-2],"
                 "'prices':{'tea':2.5},'payment':{'Card':{'last4':'42'}},'check':'ok',"
                 "'flags':[true,false],'day':3,'total':'ÿ\x7f','unmapped':'x'}"));
  const auto reader = must(Reader<Order>::create(schema(kOrder)));
  Order order = must(reader.read(bytes));
  EXPECT_TRUE(order == full_order());

  const Order empty{.total = {0, 2}};
  must(reader.read(must(write(kOrder, empty)), order));
  EXPECT_TRUE(order == empty) << "reading into a used struct leaves nothing of it";
}

TEST(AvroStructs, EveryTruncationIsAnError) {
  const std::string bytes = must(write(kOrder, full_order()));
  const auto reader = must(Reader<Order>::create(schema(kOrder)));
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_TRUE(
        fails_with(reader.read(bytes.substr(0, size)), ErrorCode::kInvalidData, "truncated"));
  EXPECT_TRUE(fails_with(reader.read(bytes + "x"), ErrorCode::kInvalidData, "left over"));
}

struct Renamed {
  double amount = 0;
  std::vector<std::string> labels;
  State state = State::kPaid;
};
void avro_mapping(Fields<Renamed>& fields) {
  fields.add("amount", &Renamed::amount).add("labels", &Renamed::labels);
  fields.add("state", &Renamed::state);
}

TEST(AvroStructs, ReaderSchemaBringsDefaultsAliasesAndPromotions) {
  const std::string writer = record(
      "{'name':'gone','type':{'type':'map','values':['null','string']}},{'name':'sum','type':'int'}"
      ","
      "{'name':'state','type':{'type':'enum','name':'State','symbols':['LOST']}}");
  const std::string reader = record(
      "{'name':'labels','type':{'type':'array','items':'string'},'default':['new']},"
      "{'name':'state','type':{'type':'enum','name':'State','symbols':['OPEN'],'default':'OPEN'}},"
      "{'name':'amount','type':'double','aliases':['sum']}");
  const std::string value = "{'gone':{'a':{'string':'b'}},'sum':7,'state':'LOST'}";
  const auto renamed = must(read<Renamed>(writer, value, reader));
  EXPECT_EQ(renamed.amount, 7);
  EXPECT_EQ(renamed.labels, std::vector<std::string>{"new"});
  EXPECT_EQ(renamed.state, State::kOpen);

  const auto as_json = must(JsonReader::create(schema(writer), schema(reader)));
  EXPECT_EQ(must(as_json.read(must(schema(writer)->encode(json(value), {})))),
            json("{'labels':['new'],'state':'OPEN','amount':7.0}"));
}

TEST(AvroStructs, TimesAndDecimalsKeepTheirMeaning) {
  const std::string millis = "{'type':'long','logicalType':'timestamp-millis'}";
  const std::string micros = "{'type':'long','logicalType':'timestamp-micros'}";
  EXPECT_EQ(must(read<sys_time<milliseconds>>(micros, "-1500", millis)).time_since_epoch(), -2ms);
  EXPECT_EQ(must(write(micros, sys_time<milliseconds>(1ms))), must(write<int64_t>("'long'", 1000)));
  EXPECT_EQ(must(read<milliseconds>("'int'", "5", "{'type':'int','logicalType':'time-millis'}")),
            5ms);
  EXPECT_TRUE(fails_with(read<sys_time<std::chrono::nanoseconds>>(millis, "99999999999999", millis),
                         ErrorCode::kInvalidData, "range"));

  const std::string money =
      "{'type':'fixed','name':'M','size':3,'logicalType':'decimal','precision':4,'scale':2}";
  EXPECT_EQ(to_hex(must(write(money, Decimal{-15, 1}))), "ffff6a");
  EXPECT_EQ(to_hex(must(write(money, Decimal{1280, 3}))), "000080");
  for (const Decimal lossy : {Decimal{1, 3}, Decimal{100, 0}})
    EXPECT_TRUE(fails_with(write(money, lossy), ErrorCode::kInvalidData, "more digits"));
}

struct Node {
  std::unique_ptr<Node> next;
  std::unordered_map<std::string, int64_t> marks;
};
void avro_mapping(Fields<Node>& fields) {
  fields.add("next", &Node::next).add("marks", &Node::marks);
}

TEST(AvroStructs, RecursiveTypesWorkUpToADepth) {
  const std::string list = record(
      "{'name':'next','type':['null','R']},{'name':'marks','type':{'type':'map','values':'long'}}");
  const Node node =
      must(read<Node>(list, "{'next':{'R':{'next':null,'marks':{'a':1}}},'marks':{}}", list));
  EXPECT_EQ(node.next->marks.at("a"), 1);
  EXPECT_EQ(to_hex(must(write(list, node))), "0200020261020000");
  EXPECT_TRUE(fails_with(must(Reader<Node>::create(schema(list))).read(std::string(100'000, '\2')),
                         ErrorCode::kInvalidData, "nested deeper"));
}

TEST(AvroStructs, ACountDoesNotSizeAVector) {
  const auto reader =
      must(Reader<std::vector<std::string>>::create(schema("{'type':'array','items':'string'}")));
  std::vector<std::string> items;
  EXPECT_TRUE(fails_with(reader.read(*from_hex("80897a00"), items), ErrorCode::kInvalidData));
  EXPECT_LT(items.capacity(), 100U);
}

TEST(AvroStructs, TopLevelBytesAreRaw) {
  const std::vector<uint8_t> bytes(200, 0xCA);
  EXPECT_EQ(must(write("'bytes'", bytes)), std::string(200, '\xCA'));
  EXPECT_EQ(must(must(Reader<std::vector<uint8_t>>::create(schema("'bytes'")))
                     .read(std::string(200, '\xCA'))),
            bytes);
}

TEST(AvroStructs, SetUpErrorsNameTheField) {
  const auto field = [](const std::string& type) {
    return record("{'name':'last4','type':" + type + "}");
  };
  const ErrorCode invalid = ErrorCode::kInvalidSchema;
  EXPECT_TRUE(fails_with(write(field("'int'"), Card()), invalid, "R.last4: std::string in C++"));
  EXPECT_TRUE(fails_with(write(record(""), Card()), invalid, "\"last4\" but that is no field"));
  EXPECT_TRUE(fails_with(
      write(record("{'name':'last4','type':'string'},{'name':'n','type':'int'}"), Card()), invalid,
      "R.n: no member"));
  EXPECT_TRUE(fails_with(read<Card>(field("'string'"), "{}", field("['null','string']")), invalid,
                         "R.last4: std::string in C++ does not match null"));
  EXPECT_TRUE(fails_with(read<Card>(field("'int'"), "{}", field("'string'")),
                         ErrorCode::kIncompatibleSchema, "R.last4: the reader expects string"));
  EXPECT_TRUE(fails_with(write("[" + field("'string'") + "," +
                                   record("{'name':'last4','type':'string'}", "Other") + "]",
                               Card()),
                         invalid, "named()"));
  EXPECT_TRUE(
      fails_with(Reader<State>::create(schema("{'type':'enum','name':'E','symbols':['X']}")),
                 invalid, "no value for \"X\""));
  EXPECT_TRUE(fails_with(Writer<Card>::create(nullptr), invalid, "expected an Avro schema"));
}

TEST(AvroStructs, ValuesThatTheSchemaCannotHoldAreRefused) {
  const ErrorCode invalid = ErrorCode::kInvalidData;
  EXPECT_TRUE(fails_with(write<int64_t>("'int'", int64_t{1} << 31), invalid, "out of the range"));
  EXPECT_TRUE(fails_with(write(kState, State{1}), invalid, "no symbol"));
  Order order = full_order();
  order.note = "long enough to be flushed" + std::string(5000, '\xFF');
  EXPECT_TRUE(fails_with(write(kOrder, order), invalid, "note: the string is not UTF-8"));
}

TEST(AvroStructs, CopiesAndChecksEveryByteOfAShortString) {
  const auto writer = must(avro::Writer<std::string>::create(must(avro::parse(R"("string")"))));
  std::string text;
  for (char letter = '0'; text.size() < 63; ++letter) {
    text += letter;
    std::string bytes;
    must(writer.write(text, bytes));
    EXPECT_EQ(bytes, static_cast<char>(2 * text.size()) + text);
    for (size_t place = 0; place < text.size(); ++place) {
      std::string spoilt = text;
      spoilt[place] = '\xFF';
      EXPECT_FALSE(writer.write(spoilt, bytes).ok()) << place << " of " << text.size();
    }
  }
}

}  // namespace
}  // namespace cadastre::avro
