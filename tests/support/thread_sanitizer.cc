// Linked into every program of a ThreadSanitizer build, to show it the threads and locks that clang
// 16's would miss.

#include <pthread.h>
#include <threads.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <memory>
#include <utility>

namespace {

int outcome(int error) {
  return error == 0 ? thrd_success : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

pthread_mutex_t* posix(mtx_t* mutex) { return reinterpret_cast<pthread_mutex_t*>(mutex); }
pthread_cond_t* posix(cnd_t* condition) { return reinterpret_cast<pthread_cond_t*>(condition); }

struct Start {
  thrd_start_t function;
  void* argument;
};

void* run(void* pointer) {
  const std::unique_ptr<Start> start(static_cast<Start*>(pointer));
  return reinterpret_cast<void*>(intptr_t{start->function(start->argument)});
}

}  // namespace

// librdkafka is not instrumented, so the atomic counts that order its frees are not seen.
extern "C" const char* __tsan_default_suppressions() { return "called_from_lib:librdkafka.so\n"; }

// What std::timed_mutex calls.
int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock,
                            const timespec* until) noexcept {
  while (pthread_mutex_trylock(mutex) != 0) {
    timespec now{};
    clock_gettime(clock, &now);
    if (std::pair(now.tv_sec, now.tv_nsec) >= std::pair(until->tv_sec, until->tv_nsec))
      return ETIMEDOUT;
    usleep(100);
  }
  return 0;
}

// librdkafka uses C11's threads, whose types in glibc are those of pthreads.
int thrd_create(thrd_t* thread, thrd_start_t function, void* argument) {
  return outcome(pthread_create(thread, nullptr, run, new Start{function, argument}));
}

int thrd_join(thrd_t thread, int* result) {
  void* value = nullptr;
  const int error = pthread_join(thread, &value);
  if (result) *result = static_cast<int>(reinterpret_cast<intptr_t>(value));
  return outcome(error);
}

int mtx_lock(mtx_t* mutex) { return outcome(pthread_mutex_lock(posix(mutex))); }
int mtx_unlock(mtx_t* mutex) { return outcome(pthread_mutex_unlock(posix(mutex))); }
void mtx_destroy(mtx_t* mutex) { pthread_mutex_destroy(posix(mutex)); }

int cnd_wait(cnd_t* condition, mtx_t* mutex) {
  return outcome(pthread_cond_wait(posix(condition), posix(mutex)));
}

int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* until) {
  return outcome(pthread_cond_timedwait(posix(condition), posix(mutex), until));
}
