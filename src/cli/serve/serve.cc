#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <csignal>

#include "base/try.h"
#include "cli/commands.h"
#include "cli/serve/access.h"
#include "cli/serve/log.h"
#include "cli/serve/settings.h"
#include "cli/terminal.h"
#include "cluster/peer_url.h"

namespace cadastre::cli {
namespace {

constexpr std::chrono::seconds kGrace(10);

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

Result<ExitStatus> serve(const Arguments& arguments) {
  ServeSettings settings = TRY(read_serve_settings(arguments));
  start_log(settings.log_format, settings.log_level);
  // A closed pipe and a file that may not grow are errors to report, not reasons to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  // Threads inherit the mask, so only this one ever takes the signals.
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  const std::unique_ptr<http::Server> server = TRY(http::Server::listen(settings.http));
  TRY(complete_access_settings(settings, server->loopback_only()));
  settings.store.advertised_url = TRY(url_for_peers(settings.store.advertised_url, server->url()));
  std::unique_ptr<Store> store = TRY(open_store(settings.store));
  const std::string location = store->location();
  const std::unique_ptr<http::Handler> api = TRY(api::start_api(std::move(store), settings.api));
  server->start(*api);
  spdlog::info("Serving {}", server->url());
  print_line(
      fmt::format("Cadastre is serving {} with its data in {}", server->url(), harmless(location)));
  (void)flush_output();  // A server whose output is gone can still serve.

  int signal = 0;
  sigwait(&signals, &signal);
  // A second signal ends the process at once.
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  spdlog::info("Stopping once the requests under way are answered");
  server->stop(kGrace);
  return ExitStatus::kDone;
}

}  // namespace

Command serve_command() {
  return {
      .name = "serve",
      .summary = "Run the registry",
      .description =
          "Every flag is also a variable (--max-body-bytes is CADASTRE_MAX_BODY_BYTES) and a key "
          "of the --config file. SIGTERM finishes the requests under way.",
      .examples = {{"On this machine, in the file cadastre.db", "cadastre serve"},
                   {"On Kafka", "cadastre serve --store kafka://broker:9092/_schemas"},
                   {"On PostgreSQL", "cadastre serve --store postgresql://user@host/db"}},
      .options = serve_options(),
      .run = serve};
}

}  // namespace cadastre::cli
