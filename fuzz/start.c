/* See build.rs. It is in C, since Rust code in a fuzzing build is itself instrumented. */
#include <string.h>

void no_hook(void) {}

int __real_main(int count, char **words);

/* Puts one flag in front of those on the command line, which can then override it. */
int __wrap_main(int count, char **words) {
    char *all[count + 2];
    memcpy(all + 1, words, (count + 1) * sizeof *words);
    all[0] = words[0];
    all[1] = "-entropic=0";
    return __real_main(count + 1, all);
}
