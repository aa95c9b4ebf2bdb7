// The few calls of ONNX Runtime's C API that its Go binding lacks. A `char *` result is NULL, or an error to free.
#include <stddef.h>

// Returns NULL if the file is no library that this system can load.
void *capi_load(const char *path);
void capi_unload(void *library);
// Returns NULL if the library is no ONNX Runtime.
const char *capi_version(void *library);
// Takes a library that is known to have that version of the API. It comes before all the calls below.
void capi_open(void *library, unsigned version);
// Offers sessions an allocator for their weights alone, where the system has huge pages. Call it once.
char *capi_use_huge_pages(void);
char *capi_share_weights(void *options, void *weights, size_t size);
char *capi_output_places(void *session, void **places, size_t count);
char *capi_bind_input(void *binding, const char *name, void *value);
char *capi_bind_output(void *binding, const char *name, void *place);
// Hands over the outputs that were bound first.
char *capi_run(void *session, void *options, void *binding, void **kept, size_t count);
void capi_release(void *value);
