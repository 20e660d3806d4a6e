// Most of what a request allocates is freed on another thread, which costs glibc's allocator a
// fifth of the service's time. The sanitizers need their own.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#include <mimalloc-new-delete.h>
#endif
