#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/json.h"
#include "cli/transfer/source_api.h"

namespace cadastre::cli {

// Where a source relies on encryption, which does not carry over to Cadastre.
class EncryptionUse {
 public:
  // `version` is as the REST API gives it.
  void note(const std::string& subject, const Json& version);

  // One for each kind of use. It also asks the source whether it holds keys.
  std::vector<std::string> warnings(const SourceApi& api) const;

 private:
  std::set<std::string> with_encrypted_fields_;
  std::set<std::string> with_ciphertext_;
  std::set<std::string> with_secrets_;
};

}  // namespace cadastre::cli
