// Holds a DXIL container to Microsoft's validator and, if it passes, prints Microsoft's disassembly of it.
//
//     dxil_check CONTAINER
//     dxil_check
//
// With no argument, each line of the input is `list` or just `validate`, and a path. Each answer is the validator's
// messages and `-`, or else any listing and `+`, and then a zero byte.

#include <string.h>

#include "dxc.h"

static Utils *utils;
static Validator *validator;
static Compiler *compiler;

static int check(Bytes bytes, int is_listed, FILE *messages) {
    Blob *blob, *listing;
    Result *result;
    require(utils->table->copy(utils, bytes.bytes, bytes.size, 0, &blob) >= 0, "copy the container");
    require(validator->table->validate(validator, blob, 0, &result) >= 0, "run the validator");
    int is_valid = has_succeeded(result, messages);
    RELEASE(result);
    RELEASE(blob);
    if (!is_valid || !is_listed) return is_valid;
    require(compiler->table->disassemble(compiler, &bytes, &RESULT, &result) >= 0, "run the disassembler");
    require(has_succeeded(result, stderr), "disassemble the container");
    result->table->output(result, &listing);
    print(listing, stdout);
    RELEASE(listing);
    RELEASE(result);
    return 1;
}

int main(int count, char **arguments) {
    require(count <= 2, "read the arguments");
    require(DxcCreateInstance(&UTILS_CLASS, &UTILS, &utils) >= 0 &&
                DxcCreateInstance(&VALIDATOR_CLASS, &VALIDATOR, &validator) >= 0 &&
                DxcCreateInstance(&COMPILER_CLASS, &COMPILER3, &compiler) >= 0,
            "start DXC");

    if (count == 2) return !check(read_file(arguments[1]), 1, stderr);
    for (char request[16], path[4096]; scanf("%15s %4095[^\n]", request, path) == 2; fflush(stdout)) {
        printf("%c%c", check(read_file(path), !strcmp(request, "list"), stdout) ? '+' : '-', 0);
    }
    return 0;
}
