// Notices the samplers that no timer of the script drives. When they look is chance, so their samples prove nothing.
#include "run/clocks/samplers.hpp"

#include <linux/perf_event.h>
#include <pthread.h>
#include <sys/uio.h>

#include "run/clocks/interpose.hpp"
#include "run/clocks/programs.hpp"
#include "run/clocks/timeline.hpp"

namespace tracegold::clocks {
namespace {

void report_sampler(Breach breach) {
  if (state != nullptr && !is_harmless(program_invocation_name, state->helpers.data()))
    report(breach, program_invocation_name);
}

// Unwinders read their own memory in this way.
void note_look_at(long process) {
  if (process != kernel(SYS_getpid)) report_sampler(Breach::sampling_process);
}

}  // namespace

void notice_sampler(long call, const std::array<long, 6>& words) {
  if (call == SYS_tgkill && words[2] == SIGPROF && words[1] != kernel(SYS_gettid))
    report_sampler(Breach::sampling_thread);
  if (call == SYS_process_vm_readv) note_look_at(words[0]);
  if (call != SYS_perf_event_open || words[0] == 0) return;
  const auto* event = reinterpret_cast<const perf_event_attr*>(words[0]);  // NOLINT(performance-no-int-to-ptr)
  if (event->sample_period != 0) report_sampler(Breach::sampling_kernel);
}

}  // namespace tracegold::clocks

using namespace tracegold::clocks;

EXPORTED int pthread_kill(pthread_t thread, int signal) noexcept {
  if (signal == SIGPROF && ::pthread_equal(thread, ::pthread_self()) == 0) report_sampler(Breach::sampling_thread);
  return NEXT(pthread_kill)(thread, signal);
}

EXPORTED ssize_t process_vm_readv(pid_t process, const iovec* own, unsigned long own_count, const iovec* other,
                                  unsigned long other_count, unsigned long flags) noexcept {
  note_look_at(process);
  return NEXT(process_vm_readv)(process, own, own_count, other, other_count, flags);
}
