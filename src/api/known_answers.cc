#include "api/known_answers.h"

namespace cadastre::api {

Sha256 request_hash(const Call& call) {
  std::optional<Sha256>& hash = call.reply.request_hash;
  // Neither a target nor a header holds a line break, so the parts cannot run together.
  const http::Request& request = call.request();
  if (!hash)
    hash = sha256({request.target, "\n", request.header("Content-Type"), "\n", request.body});
  return *hash;
}

void remember_answer(Backend& backend, const Sha256& request, const Catalog& catalog,
                     const Match& match) {
  if (!match.stable) return;
  const uint64_t revision = catalog.subjects().find(match.version->subject)->revision;
  backend.known_answers.insert(
      request, {catalog.epoch(), revision, match.version->number, match.by_equivalence});
}

bool answer_if_known(Call& call, const Sha256& request, bool with_subject) {
  const std::optional<KnownAnswer> known = call.backend.known_answers.find(request);
  if (!known || known->epoch != call.catalog().epoch() || !Presentation::of(call).plain())
    return false;
  const Subject* subject = call.catalog().subjects().find(call.subject());
  if (!subject || subject->revision != known->subject_revision) return false;
  answer_plainly(call, *subject->find(known->version, true),
                 {.subject = with_subject, .stamps = known->by_equivalence});
  return true;
}

}  // namespace cadastre::api
