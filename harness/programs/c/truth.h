#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// These measure the calls of the program's functions, for truth.jsonl. No tracer needs to see them.
#define MEASURING static inline __attribute__((no_instrument_function))

enum { kDeepest = 320, kMostRecords = 1000, kBlockBytes = 100000 };

struct Call {
  const char* name;
  const char* thread;
  const struct Call* caller;
  int has_known_callers;
  double wall, cpu, asleep;
  long bytes;
};

static struct Call calls[kMostRecords];
static int call_count;
static __thread struct Call* current;
static void* volatile kept;

MEASURING double seconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

MEASURING struct Call* enter(const char* name) {
  struct Call* call = &calls[__atomic_fetch_add(&call_count, 1, __ATOMIC_RELAXED)];
  call->name = name;
  call->thread = current != NULL ? current->thread : "";
  call->caller = current;
  call->has_known_callers = 1;
  call->wall = seconds_on(CLOCK_MONOTONIC);
  call->cpu = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  return current = call;
}

MEASURING void leave(void) {
  struct Call* call = current;
  call->wall = seconds_on(CLOCK_MONOTONIC) - call->wall;
  call->cpu = seconds_on(CLOCK_THREAD_CPUTIME_ID) - call->cpu;
  current = (struct Call*)call->caller;
  if (current == NULL) return;
  current->bytes += call->bytes;
  current->asleep += call->asleep;
}

MEASURING void has_slept(void) { current->asleep = seconds_on(CLOCK_MONOTONIC) - current->wall; }

MEASURING void keep(void* block) {
  kept = block;
  current->bytes += kBlockBytes;
}

// Between two looks at the clock. Scripted time passes only by looking.
MEASURING long round_length(void) { return getenv("TRACEGOLD_CLOCKS") != NULL ? 0 : 500000; }

// Uses that much CPU time in the function itself. It also allocates, for the profilers of memory.
#define SPEND(milliseconds)                                                                    \
  do {                                                                                         \
    const long length = round_length();                                                        \
    while (current->bytes < (milliseconds) / 5 * (long)kBlockBytes) keep(malloc(kBlockBytes)); \
    while (seconds_on(CLOCK_THREAD_CPUTIME_ID) - current->cpu < (milliseconds) / 1000.0)       \
      for (volatile long step = 0; step < length;) step = step + 1;                            \
  } while (0)

MEASURING int write_truth(void) {
  FILE* file = fopen("truth.jsonl", "a");
  if (file == NULL) return 1;
  for (const struct Call* call = calls; call < calls + call_count; ++call) {
    const char* callers[kDeepest];
    int depth = 0;
    for (const struct Call* above = call->caller; above != NULL; above = above->caller) callers[depth++] = above->name;
    fprintf(file, "{\"name\": \"%s\", \"thread\": \"%s\", \"calls\": 1, ", call->name, call->thread);
    if (call->has_known_callers) {
      fputs("\"callers\": [", file);
      while (depth-- > 0) fprintf(file, "\"%s\"%s", callers[depth], depth > 0 ? ", " : "");
      fputs("], ", file);
    }
    fprintf(file, "\"wall\": %.9f, \"cpu\": %.9f, \"asleep\": %.9f, \"bytes\": %ld}\n", call->wall, call->cpu,
            call->asleep, call->bytes);
  }
  return fclose(file);
}
