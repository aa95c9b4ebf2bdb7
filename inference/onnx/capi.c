#include "capi.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define WEIGHTS_FILE L"weights.bin"
#else
#include <dlfcn.h>
#define WEIGHTS_FILE "weights.bin"
#endif

// The C API is a table of functions that only ever grows, so a place in it holds for every later version.
enum {
  GetErrorMessage = 2,
  CreateEnv = 3,
  CreateCpuMemoryInfo = 69,
  AllocatorFree = 76,
  GetAllocatorWithDefaultOptions = 78,
  ReleaseEnv = 92,
  ReleaseStatus = 93,
  ReleaseValue = 96,
  RunWithBinding = 133,
  BindInput = 136,
  BindOutputToDevice = 138,
  GetBoundOutputValues = 140,
  RegisterAllocator = 176,
  AddExternalInitializersFromFilesInMemory = 279,
  SessionGetMemoryInfoForOutputs = 381,
};

typedef struct {
  void *const *(*table)(unsigned version);
  const char *(*version)(void);
} Base;

static void *const *table;

#define FUNCTION(result, name, ...) ((result(*)(__VA_ARGS__))table[name])

// problem turns a status into its message.
static char *problem(void *status) {
  if (!status) return NULL;
  char *message = strdup(FUNCTION(const char *, GetErrorMessage, void *)(status));
  FUNCTION(void, ReleaseStatus, void *)(status);
  return message;
}

#ifdef _WIN32
void *capi_load(const char *path) {
  wchar_t wide[32768];
  return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, 32768) ? LoadLibraryW(wide) : NULL;
}
void capi_unload(void *library) { FreeLibrary(library); }
static void *symbol(void *library, const char *name) { return (void *)GetProcAddress(library, name); }
#else
void *capi_load(const char *path) { return dlopen(path, RTLD_LAZY); }
void capi_unload(void *library) { dlclose(library); }
static void *symbol(void *library, const char *name) { return dlsym(library, name); }
#endif

static const Base *base_of(void *library) {
  const Base *(*get)(void) = (const Base *(*)(void))symbol(library, "OrtGetApiBase");
  return get ? get() : NULL;
}

const char *capi_version(void *library) { return base_of(library) ? base_of(library)->version() : NULL; }

void capi_open(void *library, unsigned version) { table = base_of(library)->table(version); }

#ifdef __linux__
#include "hugepages_linux.h"

static void *weights_place;
static void *describe(void *allocator) { return weights_place; }

char *capi_use_huge_pages(void) {
  enum { LOG_FATAL = 4, READ_ONLY_ALLOCATOR = 2, DEFAULT_MEMORY = 0 };
  // Version 1 of OrtAllocator ends here.
  static struct {
    unsigned version;
    void *allocate, *free, *describe;
  } allocator = {1, hugepages_allocate, hugepages_free, describe};
  void *environment;  // a process has only one, so this is the binding's
  void *status = FUNCTION(void *, CreateEnv, int, const char *, void **)(LOG_FATAL, "", &environment);
  if (status) return problem(status);
  status = FUNCTION(void *, CreateCpuMemoryInfo, int, int, void **)(READ_ONLY_ALLOCATOR, DEFAULT_MEMORY, &weights_place);
  if (!status) status = FUNCTION(void *, RegisterAllocator, void *, void *)(environment, &allocator);
  FUNCTION(void, ReleaseEnv, void *)(environment);
  return problem(status);
}
#else
char *capi_use_huge_pages(void) { return NULL; }
#endif

char *capi_share_weights(void *options, void *weights, size_t size) {
  const void *name = WEIGHTS_FILE;
  return problem(FUNCTION(void *, AddExternalInitializersFromFilesInMemory, void *, const void **, void **, size_t *, size_t)(
      options, &name, &weights, &size, 1));
}

char *capi_output_places(void *session, void **places, size_t count) {
  return problem(FUNCTION(void *, SessionGetMemoryInfoForOutputs, void *, void **, size_t)(session, places, count));
}

char *capi_bind_input(void *binding, const char *name, void *value) {
  return problem(FUNCTION(void *, BindInput, void *, const char *, void *)(binding, name, value));
}

char *capi_bind_output(void *binding, const char *name, void *place) {
  return problem(FUNCTION(void *, BindOutputToDevice, void *, const char *, void *)(binding, name, place));
}

char *capi_run(void *session, void *options, void *binding, void **kept, size_t count) {
  void *allocator, **values;
  size_t bound;
  void *status = FUNCTION(void *, RunWithBinding, void *, void *, void *)(session, options, binding);
  if (!status) status = FUNCTION(void *, GetAllocatorWithDefaultOptions, void **)(&allocator);
  if (!status) status = FUNCTION(void *, GetBoundOutputValues, void *, void *, void ***, size_t *)(binding, allocator, &values, &bound);
  if (status) return problem(status);
  for (size_t i = 0; i < bound; i++) {
    if (i < count) {
      kept[i] = values[i];
    } else {
      capi_release(values[i]);
    }
  }
  return problem(FUNCTION(void *, AllocatorFree, void *, void *)(allocator, values));
}

void capi_release(void *value) { FUNCTION(void, ReleaseValue, void *)(value); }
