// Holds a DXIL container to Microsoft's validator and, if it passes, prints Microsoft's disassembly of it.
//
//     dxil_check CONTAINER

#include "dxc.h"

int main(int count, char **arguments) {
    require(count == 2, "read the arguments");
    Bytes bytes = read_file(arguments[1]);

    Utils *utils;
    Validator *validator;
    Compiler *compiler;
    require(DxcCreateInstance(&UTILS_CLASS, &UTILS, &utils) >= 0 &&
                DxcCreateInstance(&VALIDATOR_CLASS, &VALIDATOR, &validator) >= 0 &&
                DxcCreateInstance(&COMPILER_CLASS, &COMPILER3, &compiler) >= 0,
            "start DXC");

    Blob *blob, *listing;
    Result *result;
    require(utils->table->copy(utils, bytes.bytes, bytes.size, 0, &blob) >= 0, "copy the container");
    require(validator->table->validate(validator, blob, 0, &result) >= 0, "run the validator");
    require_success(result, "validate the container");
    require(compiler->table->disassemble(compiler, &bytes, &RESULT, &result) >= 0, "run the disassembler");
    require_success(result, "disassemble the container");
    result->table->output(result, &listing);
    print(listing, stdout);
    return 0;
}
