#include "cluster/peer_url.h"

#include <unistd.h>

#include <array>
#include <climits>

#include "base/text.h"

namespace cadastre {

Result<std::string> url_for_peers(const std::string& advertised, std::string listening) {
  if (advertised.empty()) {
    std::array<char, HOST_NAME_MAX + 1> host{};
    gethostname(host.data(), host.size() - 1);
    for (const std::string_view any : {"//0.0.0.0:", "//[::]:"})
      if (const size_t at = listening.find(any); at != std::string::npos)
        listening.replace(at + 2, any.size() - 3, host.data());
    return listening;
  }
  std::string_view url = advertised;
  if (url.ends_with('/')) url.remove_suffix(1);
  const std::vector<std::string_view> parts = split(url, '/');
  if (parts.size() == 3 && (url.starts_with("http://") || url.starts_with("https://")) &&
      !parts[2].empty() && parts[2].find_first_of("@?# ") == std::string_view::npos)
    return std::string(url);
  return Error{ErrorCode::kBadInput,
               "advertised-url must be http://HOST:PORT or https://HOST:PORT, without credentials "
               "or a path"};
}

}  // namespace cadastre
