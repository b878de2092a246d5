#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/call.h"

// The three shapes in which the API shows a version.
namespace cadastre::api {

struct Shape {
  bool subject = true;
  bool id = true;
  bool number = true;
  bool stamps = true;  // `ts` and `deleted`.
};

// What a request's `format`, `referenceFormat` and `findTags` ask for.
struct Presentation {
  std::string format;
  bool qualified_references = false;
  std::vector<std::string> tags;

  static Presentation of(const Call& call);
  bool plain() const { return format.empty() && !qualified_references && tags.empty(); }
};

// The start of the object; Content::json() ends it.
void append_version_start(const Version& version, Shape shape, std::string& out);

// The whole object.
Result<std::string> version_json(const Catalog& catalog, Analyzer& analyzer,
                                 const VersionPtr& version, Shape shape,
                                 const Presentation& presentation);

// Ends the response with the content's own bytes, which are not copied.
void answer_plainly(Call& call, const Version& version, Shape shape);
// `extra_members` each end in a comma.
Result<void> answer_version(Call& call, const VersionPtr& version, Shape shape,
                            std::string_view extra_members = {});
// The schema's text alone, not quoted.
Result<void> answer_text(Call& call, const VersionPtr& version);

// Appends the items of a JSON array to a text that holds only that array.
class ArrayWriter {
 public:
  explicit ArrayWriter(std::string& out) : out_(out) { out_ = '['; }
  ~ArrayWriter() { out_ += ']'; }
  // Where the next item goes.
  std::string& next() { return out_.size() > 1 ? out_ += ',' : out_; }

 private:
  std::string& out_;
};

}  // namespace cadastre::api
