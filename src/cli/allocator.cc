// Read by jemalloc, which the program links because requests are built on one thread and freed on
// another. Without a thread of its own it would keep freed memory for as long as the server is
// idle.
extern "C" {
const char* malloc_conf = "background_thread:true,max_background_threads:1,dirty_decay_ms:1000";
}
