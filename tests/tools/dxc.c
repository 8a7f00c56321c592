// DXC as a command, for the benchmarks. The last three arguments are `-Fo OUTPUT INPUT`.

#include "dxc.h"

int main(int count, char **arguments) {
    require(count > 3, "read the arguments");
    wchar_t **wide = calloc(count, sizeof *wide);
    for (int i = 0; i < count; i++) {
        size_t room = mbstowcs(NULL, arguments[i], 0) + 1;
        mbstowcs(wide[i] = calloc(room, sizeof **wide), arguments[i], room);
    }
    Bytes source = read_file(arguments[count - 1]);

    Utils *utils;
    Compiler *compiler;
    void *includes;
    Result *result;
    Blob *object;
    require(DxcCreateInstance(&UTILS_CLASS, &UTILS, &utils) >= 0 && utils->table->includes(utils, &includes) >= 0 &&
                DxcCreateInstance(&COMPILER_CLASS, &COMPILER3, &compiler) >= 0,
            "start DXC");
    require(compiler->table->compile(compiler, &source, wide + 1, count - 1, includes, &RESULT, &result) >= 0, "run DXC");
    require(has_succeeded(result, stderr), "compile");
    result->table->output(result, &object);
    FILE *file = fopen(arguments[count - 2], "wb");
    require(file && fwrite(object->table->bytes(object), object->table->size(object), 1, file) && !fclose(file), "write");
    return 0;
}
