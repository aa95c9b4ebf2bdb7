// Each step of the decoder reads all its weights. In huge pages they take a few entries of the CPU's address cache, not thousands.
#include "hugepages_linux.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  REGION = 64 << 20,  // of addresses, which cost nothing until they are used
  HEADER = 64,        // holds a block's size, and keeps the alignment that the runtime needs
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *next;
static size_t left;

static void start_region(size_t size) {
  char *region = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (region == MAP_FAILED) return;
  madvise(region, size, MADV_HUGEPAGE);  // if the system has none, small pages do
  if (left) munmap(next, left);
  next = region, left = size;
}

void *hugepages_allocate(void *allocator, size_t size) {
  size_t page = sysconf(_SC_PAGESIZE);
  size = (HEADER + size + page - 1) / page * page;
  char *block = NULL;
  pthread_mutex_lock(&lock);
  if (size > left) start_region(size > REGION ? size : REGION);
  if (size <= left) block = next, next += size, left -= size;
  pthread_mutex_unlock(&lock);
  if (!block) return NULL;
  *(size_t *)block = size;
  return block + HEADER;
}

void hugepages_free(void *allocator, void *memory) {
  if (!memory) return;
  char *block = (char *)memory - HEADER;
  munmap(block, *(size_t *)block);
}
