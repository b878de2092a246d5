#pragma once

#include <curl/curl.h>

#include <string>

#include "base/owned.h"
#include "cluster/forwarder.h"

namespace cadastre::cluster {

// One try at having `leader_url` answer a write. It is under way in `transfers` while it lives.
class Relay {
 public:
  Relay(CURLM* transfers, const ForwardingSettings& settings, const ForwardedWrite& write,
        std::string leader_url);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  // Marks the relays whose transfers have ended.
  static void collect_ended(CURLM* transfers);

  const std::string& leader_url() const { return leader_url_; }
  bool ended() const { return ended_; }
  // Zero unless a whole answer has come.
  int status() const;
  bool request_was_sent() const;
  std::string failure() const;
  void move_answer_to(http::Response& response);

 private:
  void set(CURLoption option, auto value) { curl_easy_setopt(handle_.get(), option, value); }
  void add_header(const std::string& line);

  CURLM* const transfers_;
  const std::string leader_url_;
  bool ended_ = false;
  CURLcode outcome_ = CURLE_OK;
  std::string answer_;
  Owned<curl_slist, curl_slist_free_all> headers_;
  Owned<CURL, curl_easy_cleanup> handle_{curl_easy_init()};
};

}  // namespace cadastre::cluster
