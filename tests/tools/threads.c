// `threads COUNT SOURCE SWITCH...` compiles every permutation of a pixel shader as an engine does: on so many threads,
// each with its own compiler and include handler.

#include <pthread.h>
#include <stdatomic.h>

#include "dxc.h"

enum { MOST = 64, LONGEST = 256 };

static Bytes source;
static char **words;
static int word_count;
static atomic_uint taken;

static void *work(void *unused) {
    Utils *utils;
    Compiler *compiler;
    void *includes;
    require(DxcCreateInstance(&UTILS_CLASS, &UTILS, &utils) >= 0 && utils->table->includes(utils, &includes) >= 0 &&
                DxcCreateInstance(&COMPILER_CLASS, &COMPILER3, &compiler) >= 0,
            "start the compiler");
    wchar_t texts[MOST][LONGEST], *arguments[MOST + 1] = {L"-Tps_6_0"};
    for (int i = 0; i < word_count; i++) arguments[i + 1] = texts[i];
    swprintf(texts[0], LONGEST, L"%s", words[0]);
    for (unsigned bits; (bits = taken++) < 1u << (word_count - 1);) {
        for (int i = 1; i < word_count; i++) swprintf(texts[i], LONGEST, L"-D%s=%u", words[i], bits >> (i - 1) & 1);
        Result *result;
        require(compiler->table->compile(compiler, &source, arguments, word_count + 1, includes, &RESULT, &result) >= 0 &&
                    has_succeeded(result, stderr),
                "compile");
        RELEASE(result);
    }
    return unused;
}

int main(int count, char **arguments) {
    require(count > 2 && count < 32 && atoi(arguments[1]) <= MOST, "read the arguments");
    int thread_count = atoi(arguments[1]);
    words = arguments + 2;
    word_count = count - 2;
    source = read_file(words[0]);
    pthread_t threads[MOST];
    for (int i = 0; i < thread_count; i++) require(!pthread_create(&threads[i], NULL, work, NULL), "start a thread");
    for (int i = 0; i < thread_count; i++) pthread_join(threads[i], NULL);
    return 0;
}
