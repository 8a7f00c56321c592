// Prints the seconds that IDxcLinker takes to register two libraries and link them to a pixel shader, at its best.

#include "dxc.h"

#include <time.h>

static const Guid LINKER_CLASS = {0x4d56b0eaef6a8087, 0x06788b1a7ed0459e};
static const Guid LINKER = {0x432762ddf1b5be2a, 0xe6781e1eac42c2a1};

typedef const wchar_t *Name;
INTERFACE(Linker, int32_t (*add)(Linker *, Name, Blob *);
          int32_t (*link)(Linker *, Name, Name, const Name *, uint32_t, const Name *, uint32_t, Result **););

enum { LIBRARIES = 2, ROUNDS = 50 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int count, char **paths) {
    const Name names[LIBRARIES] = {L"first", L"second"};
    Blob *libraries[LIBRARIES];
    Utils *utils;
    require(count == 1 + LIBRARIES && DxcCreateInstance(&UTILS_CLASS, &UTILS, &utils) >= 0, "start");
    for (int i = 0; i < LIBRARIES; i++) {
        Bytes file = read_file(paths[1 + i]);
        require(utils->table->copy(utils, file.bytes, file.size, 0, &libraries[i]) >= 0, "copy a library");
    }
    double best = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        Linker *linker;
        Result *result;
        double start = now();
        require(DxcCreateInstance(&LINKER_CLASS, &LINKER, &linker) >= 0, "make a linker");
        for (int i = 0; i < LIBRARIES; i++) require(linker->table->add(linker, names[i], libraries[i]) >= 0, "register");
        require(linker->table->link(linker, L"main", L"ps_6_3", names, LIBRARIES, NULL, 0, &result) >= 0, "run the linker");
        double taken = now() - start;
        best = taken < best ? taken : best;
        require(has_succeeded(result, stderr), "link");
        RELEASE(result);
        RELEASE(linker);
    }
    printf("%f\n", best);
    return 0;
}
