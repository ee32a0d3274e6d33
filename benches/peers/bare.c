/* The floor: a loop that knows the prompt. Arguments: the game, games, turns. */
#include <pty.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static void read_until(int terminal, const char *end) {
    char screen[8192];
    size_t length = 0, wanted = strlen(end);
    while (length < wanted || memcmp(screen + length - wanted, end, wanted) != 0) {
        ssize_t count = read(terminal, screen + length, sizeof screen - length);
        if (count <= 0) {
            exit(1);
        }
        length += (size_t)count;
    }
}

int main(int argc, char **argv) {
    if (argc != 4) {
        return 2;
    }
    struct termios lines_without_echo = {.c_lflag = ICANON, .c_cflag = CS8 | CREAD};
    for (int game = 0; game < atoi(argv[2]); game++) {
        int terminal;
        pid_t child = forkpty(&terminal, NULL, &lines_without_echo, NULL);
        if (child == 0) {
            execl(argv[1], argv[1], argv[3], (char *)NULL);
            _exit(127);
        }
        for (int turn = atoi(argv[3]); turn > 0; turn--) {
            read_until(terminal, "Your move: ");
            if (write(terminal, "r\n", 2) != 2) {
                return 1;
            }
        }
        read_until(terminal, "Game over\n");
        waitpid(child, NULL, 0);
        close(terminal);
    }
    return 0;
}
