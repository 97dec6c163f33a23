// A thread that ends early, and two whose calls overlap.
#include <pthread.h>
#include <semaphore.h>

#include "truth.h"  // examine puts that file here

// A sampler's signals cut a sleep short.
MEASURING void sleep_for(long milliseconds) {
  struct timespec left = {0, milliseconds * 1000000};
  while (nanosleep(&left, &left) != 0) {
  }
  has_slept();
}

void fleeting(void) {
  enter(__func__)->thread = "first";
  SPEND(500);
  leave();
}

void waiter(void) {
  enter(__func__)->thread = "second";
  sleep_for(300);
  leave();
}

void lasting(void) {
  enter(__func__)->thread = "third";
  SPEND(800);
  leave();
}

void afterwards(void) {
  enter(__func__);
  SPEND(700);
  leave();
}

// All three threads exist at one time, so that none gets the id of another.
static sem_t go[3];

static void* when_told(void* signal) {
  void (*const jobs[])(void) = {fleeting, waiter, lasting};
  while (sem_wait(signal) != 0) {
  }
  jobs[(sem_t*)signal - go]();
  return NULL;
}

int main(void) {
  pthread_t workers[3];
  for (int i = 0; i < 3; ++i) {
    sem_init(&go[i], 0, 0);
    pthread_create(&workers[i], NULL, when_told, &go[i]);
  }
  sem_post(&go[0]);
  pthread_join(workers[0], NULL);
  for (int i = 1; i < 3; ++i) sem_post(&go[i]);
  for (int i = 1; i < 3; ++i) pthread_join(workers[i], NULL);
  afterwards();
  return write_truth();
}
