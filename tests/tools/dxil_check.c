// Holds a DXIL container to Microsoft's validator and, if it passes, prints Microsoft's disassembly of it.
//
//     dxil_check CONTAINER
//     dxil_check
//
// With no argument it only validates: it reads a path from each line of its input, and answers each with an empty line.

#include <string.h>

#include "dxc.h"

static Utils *utils;
static Validator *validator;

static void validate(Bytes bytes) {
    Blob *blob;
    Result *result;
    require(utils->table->copy(utils, bytes.bytes, bytes.size, 0, &blob) >= 0, "copy the container");
    require(validator->table->validate(validator, blob, 0, &result) >= 0, "run the validator");
    require_success(result, "validate the container");
}

int main(int count, char **arguments) {
    require(count <= 2, "read the arguments");
    Compiler *compiler;
    require(DxcCreateInstance(&UTILS_CLASS, &UTILS, &utils) >= 0 &&
                DxcCreateInstance(&VALIDATOR_CLASS, &VALIDATOR, &validator) >= 0 &&
                DxcCreateInstance(&COMPILER_CLASS, &COMPILER3, &compiler) >= 0,
            "start DXC");

    if (count == 1) {
        for (char path[4096]; fgets(path, sizeof path, stdin); fflush(stdout)) {
            validate(read_file(strtok(path, "\n")));
            puts("");
        }
        return 0;
    }

    Bytes bytes = read_file(arguments[1]);
    Blob *listing;
    Result *result;
    validate(bytes);
    require(compiler->table->disassemble(compiler, &bytes, &RESULT, &result) >= 0, "run the disassembler");
    require_success(result, "disassemble the container");
    result->table->output(result, &listing);
    print(listing, stdout);
    return 0;
}
