// The `main` of a file of tests. It follows the framework's header and a definition of TTYGRADE_RUN, and
// records the verdict itself, so that code which merely ends the program passes no test.

#include <cstdio>

int main(int count, char **arguments) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    std::FILE *record = std::fopen(TTYGRADE_RECORD, "w");
    bool has_failed = (TTYGRADE_RUN) != 0;
    std::fputs(has_failed ? "failed\ndone\n" : "done\n", record);
    std::fclose(record);
}
