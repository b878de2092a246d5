#include "cli/transfer/encryption_use.h"

#include <fmt/core.h>

#include "cli/json_view.h"
#include "cli/output.h"

namespace cadastre::cli {

void EncryptionUse::note(const std::string& subject, const Json& version) {
  const Json& metadata = value_at(version, "metadata");
  if (value_at(metadata, "properties").find("__enc__")) {
    with_ciphertext_.insert(subject);
  } else if (!elements(value_at(metadata, "sensitive")).empty()) {
    with_secrets_.insert(subject);
  }
  for (const char* list : {"domainRules", "encodingRules"})
    for (const Json& rule : elements(value_at(value_at(version, "ruleSet"), list)))
      if (text_at(rule, "type").starts_with("ENCRYPT")) with_encrypted_fields_.insert(subject);
}

std::vector<std::string> EncryptionUse::warnings(const SourceApi& api) const {
  constexpr std::string_view kNoKeys =
      "Cadastre does not support field-encryption keys, and none is copied: clients that encrypt "
      "or decrypt fields must stay on the source.";
  std::vector<std::string> warnings;
  const Result<Json> keys = api.get_if_there("/dek-registry/v1/keks?deleted=true");
  if (!keys)
    warnings.push_back(fmt::format("The source may have field-encryption keys ({}). {}",
                                   keys.error().message, kNoKeys));
  if (keys && !elements(*keys).empty())
    warnings.push_back(fmt::format(
        "The source has {}. {}", count_of(elements(*keys).size(), "key-encryption key"), kNoKeys));
  const auto warn = [&](const std::set<std::string>& names, std::string_view what,
                        std::string_view consequence) {
    if (names.empty()) return;
    warnings.push_back(fmt::format("The source has {} in {}, such as {}. {}", what,
                                   count_of(names.size(), "subject"), quote(*names.begin()),
                                   consequence));
  };
  warn(with_encrypted_fields_, "encryption rules", kNoKeys);
  warn(with_ciphertext_, "encrypted metadata",
       "Cadastre does not support it: the values are copied and served as ciphertext.");
  warn(with_secrets_, "sensitive metadata",
       "Cadastre does not support encrypted metadata: the values are stored in clear.");
  return warnings;
}

}  // namespace cadastre::cli
