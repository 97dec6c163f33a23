// Spends three quarters of a scripted CPU second in heavy, and the rest in light. MOVED_MS moves some of it.
#include <gperftools/profiler.h>
#include <stdlib.h>
#include <time.h>

static void spend(long milliseconds) {
  for (const clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000); clock() < end;) {
  }
}

static void heavy(long milliseconds) { spend(milliseconds); }

static void light(long milliseconds) { spend(milliseconds); }

int main(void) {
  const char* given = getenv("MOVED_MS");
  const long moved = given != NULL ? strtol(given, NULL, 10) : 0;
  ProfilerStart("cpu.prof");
  heavy(750 - moved);
  light(250 + moved);
  ProfilerStop();
}
