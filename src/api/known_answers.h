#pragma once

#include <string_view>

#include "api/call.h"
#include "api/version_json.h"
#include "registry/match.h"

// Every producer sends the same register or lookup request as it starts. From the second on, a hash
// of the request's bytes finds the answer, and nothing is parsed.
namespace cadastre::api {

Sha256 request_hash(const Call& call);

void remember_answer(Backend& backend, const Sha256& request, const Catalog& catalog,
                     const Match& match);

// True if it has answered. A registration's answer has no subject.
bool answer_if_known(Call& call, const Sha256& request, bool with_subject);

// The same, for a request that is small enough to hash on the event loop.
template <bool kWithSubject>
bool known_answer_shortcut(Call& call) {
  constexpr size_t kLargestBody = 64 << 10;
  return call.request().body.size() <= kLargestBody &&
         answer_if_known(call, request_hash(call), kWithSubject);
}

}  // namespace cadastre::api
