#include "schema/json/uri.h"

#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/pchars.hpp>
#include <boost/url/url.hpp>

namespace cadastre::json_schema {

namespace urls = boost::urls;

Reference::Reference(std::string_view text) : address(text.substr(0, text.find('#'))) {
  if (address.size() < text.size()) fragment = text.substr(address.size() + 1);
}

std::string resolve_uri(std::string_view base, std::string_view address) {
  // File names with spaces or accents are written as they are.
  const std::string encoded =
      urls::encode(percent_decoded(address), urls::pchars + urls::grammar::lut_chars("/?"));
  const auto parsed_base = urls::parse_uri(base);
  const auto parsed = urls::parse_uri_reference(encoded);
  urls::url resolved;
  if (!parsed_base || !parsed || !urls::resolve(*parsed_base, *parsed, resolved))
    return std::string(address);
  return resolved.buffer();
}

std::string percent_decoded(std::string_view text) {
  const auto escaped = urls::make_pct_string_view(text);
  return escaped ? escaped->decode() : std::string(text);
}

}  // namespace cadastre::json_schema
