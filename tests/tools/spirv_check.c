// Holds any number of modules to the validator of SPIRV-Tools, in one process.
//
// Each line of the input is an environment, spirv-val's flag for a layout or `-`, and a path. Each answer is the
// validator's message and `-`, or else `+`, and then a zero byte.

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    static uint32_t words[1 << 26];
    for (char name[64], layout[64], path[4096]; scanf("%63s %63s %4095[^\n]", name, layout, path) == 3; fflush(stdout)) {
        spv_target_env environment;
        FILE *file = fopen(path, "rb");
        if (!file || !spvParseTargetEnv(name, &environment)) return 1;
        spv_const_binary_t module = {words, fread(words, sizeof *words, sizeof words / sizeof *words, file)};
        fclose(file);

        spv_context context = spvContextCreate(environment);
        spv_validator_options options = spvValidatorOptionsCreate();
        spvValidatorOptionsSetRelaxBlockLayout(options, !strcmp(layout, "--relax-block-layout"));
        spvValidatorOptionsSetScalarBlockLayout(options, !strcmp(layout, "--scalar-block-layout"));
        spv_diagnostic diagnostic = NULL;
        int is_valid = spvValidateWithOptions(context, options, &module, &diagnostic) == SPV_SUCCESS;
        printf("%s%c%c", !is_valid && diagnostic ? diagnostic->error : "", is_valid ? '+' : '-', 0);
        spvDiagnosticDestroy(diagnostic);
        spvValidatorOptionsDestroy(options);
        spvContextDestroy(context);
    }
    return 0;
}
