// Holds a DXIL container to Microsoft's validator and, if it passes, prints Microsoft's disassembly of it.
//
//     dxil_check CONTAINER
//     dxil_check
//
// With no argument it reads a path from each line of its input, and ends each disassembly with a zero byte.

#include <string.h>

#include "dxc.h"

static Utils *utils;
static Validator *validator;
static Compiler *compiler;

static void check(Bytes bytes) {
    Blob *blob, *listing;
    Result *result;
    require(utils->table->copy(utils, bytes.bytes, bytes.size, 0, &blob) >= 0, "copy the container");
    require(validator->table->validate(validator, blob, 0, &result) >= 0, "run the validator");
    require_success(result, "validate the container");
    require(compiler->table->disassemble(compiler, &bytes, &RESULT, &result) >= 0, "run the disassembler");
    require_success(result, "disassemble the container");
    result->table->output(result, &listing);
    print(listing, stdout);
}

int main(int count, char **arguments) {
    require(count <= 2, "read the arguments");
    require(DxcCreateInstance(&UTILS_CLASS, &UTILS, &utils) >= 0 &&
                DxcCreateInstance(&VALIDATOR_CLASS, &VALIDATOR, &validator) >= 0 &&
                DxcCreateInstance(&COMPILER_CLASS, &COMPILER3, &compiler) >= 0,
            "start DXC");

    if (count == 2) check(read_file(arguments[1]));
    for (char path[4096]; count == 1 && fgets(path, sizeof path, stdin); fflush(stdout)) {
        check(read_file(strtok(path, "\n")));
        putchar(0);
    }
    return 0;
}
