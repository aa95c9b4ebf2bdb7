// An allocator for a few long-lived blocks, which lays them side by side in huge pages.
#include <stddef.h>

void *hugepages_allocate(void *allocator, size_t size);
void hugepages_free(void *allocator, void *memory);
