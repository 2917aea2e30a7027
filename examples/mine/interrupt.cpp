#include "mine/interrupt.hpp"

#include <cobble/graph/io/output_file.hpp>

#include <csignal>
#include <thread>

namespace mine {

void remove_drafts_on_interrupt() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM})
    if (struct sigaction now{}; sigaction(signal, nullptr, &now) == 0 && now.sa_handler == SIG_DFL)
      sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A thread of its own, since a handler could neither lock nor allocate.
  std::thread([signals] {
    int signal = 0;
    if (sigwait(&signals, &signal) != 0) return;
    const auto lock = cobble::graph::detail::Drafts::remove_all();
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    static_cast<void>(std::raise(signal));
  }).detach();
}

} // namespace mine
