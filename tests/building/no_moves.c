/* Runs a command as under Landlock's first version: no file can be moved to another folder. */

#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int count, char **words) {
    /* A ruleset that does not handle moves forbids them all, whatever else it allows. */
    struct landlock_ruleset_attr handled = {.handled_access_fs = LANDLOCK_ACCESS_FS_MAKE_BLOCK};
    int rules = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (count < 2 || rules < 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) return 125;
    if (syscall(SYS_landlock_restrict_self, rules, 0)) return 125;
    execvp(words[1], words + 1);
    return 127;
}
