// Read by jemalloc, which the program links because requests are built on one thread and freed on
// another. Without a thread of its own it would keep freed memory for as long as the server is
// idle, and by default each of our threads would hoard about a megabyte.
extern "C" {
const char* malloc_conf =
    "background_thread:true,max_background_threads:1,dirty_decay_ms:1000,"
    "narenas:4,tcache_max:4096,tcache_nslots_small_max:64";
}
