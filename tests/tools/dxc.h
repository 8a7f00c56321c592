// As much of the ABI of DXC's library as the test tools use.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

// A GUID as its sixteen bytes lie in memory, read as two little-endian words.
typedef struct {
    uint64_t low, high;
} Guid;

static const Guid COMPILER_CLASS = {0x47f3e6ce73e22d93, 0xb0c1394f66f0bfb5};
static const Guid COMPILER3 = {0x47305a6a228b4687, 0x543f20b202970c90};
static const Guid UTILS_CLASS = {0x48fd66e06245d6af, 0x8c749617274db480};
static const Guid UTILS = {0x492a20194605c4cb, 0x7fd6b70bf265a4ad};
static const Guid VALIDATOR_CLASS = {0x4cf3f7288ca3e215, 0xa1877591af88dd8c};
static const Guid VALIDATOR = {0x48261fd7a6e82bd2, 0x9af497e757281198};
static const Guid RESULT = {0x4497dde758346cda, 0x59065eaf876f6194};

typedef struct {
    const void *bytes;
    size_t size;
    uint32_t encoding;
} Bytes;

// Each interface is a pointer to its table of methods, which begins with the three of IUnknown.
#define INTERFACE(Name, methods)     \
    typedef struct Name Name;        \
    struct Name {                    \
        const struct {               \
            void *unknown[2];        \
            void (*release)(Name *); \
            methods                  \
        } *table;                    \
    }

#define RELEASE(object) (object)->table->release(object)

INTERFACE(Blob, const char *(*bytes)(Blob *); size_t (*size)(Blob *););
INTERFACE(Result, int32_t (*status)(Result *, int32_t *); int32_t (*output)(Result *, Blob **);
          int32_t (*errors)(Result *, Blob **););
INTERFACE(Utils, void *others[3]; int32_t (*copy)(Utils *, const void *, uint32_t, uint32_t, Blob **);
          void *more[2]; int32_t (*includes)(Utils *, void **););
INTERFACE(Validator, int32_t (*validate)(Validator *, Blob *, uint32_t, Result **););
INTERFACE(Compiler, int32_t (*compile)(Compiler *, const Bytes *, wchar_t **, uint32_t, void *, const Guid *, Result **);
          int32_t (*disassemble)(Compiler *, const Bytes *, const Guid *, Result **););

int32_t DxcCreateInstance(const Guid *class_id, const Guid *interface_id, void *instance);

static void require(int holds, const char *step) {
    if (holds) return;
    fprintf(stderr, "cannot %s\n", step);
    exit(1);
}

static void print(Blob *text, FILE *stream) {
    if (text && text->table->size(text)) fprintf(stream, "%.*s", (int)text->table->size(text), text->table->bytes(text));
}

static int has_succeeded(Result *result, FILE *messages) {
    int32_t status = -1;
    Blob *errors = NULL;
    result->table->status(result, &status);
    result->table->errors(result, &errors);
    print(errors, messages);
    if (errors) RELEASE(errors);
    return status >= 0;
}

static Bytes read_file(const char *path) {
    static char contents[1 << 26];
    FILE *file = fopen(path, "rb");
    require(file != NULL, "open the input");
    size_t size = fread(contents, 1, sizeof contents, file);
    fclose(file);
    return (Bytes){contents, size, 0};
}
