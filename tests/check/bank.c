/* The bank of examples/specs/bank. Each argument turns on a habit or a fault. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>

static char **habits, line[200];
static double balance = 100, history[100];
static int count;

static int has(const char *habit) {
    for (char **given = habits; *given; given++)
        if (!strcmp(*given, habit)) return 1;
    return 0;
}

static char *ask(const char *question) {
    printf(has("bare-prompts") ? "%s\n> " : "%s ", question);
    if (!fgets(line, sizeof line, stdin)) exit(0);
    line[strcspn(line, "\n")] = 0;
    return line;
}

/* A menu in which the arrows move a mark. */
static int pick(const char *const *labels, int count) {
    int at = 0;
    struct termios lines, keys;
    tcgetattr(0, &lines);
    keys = lines, keys.c_lflag &= ~(ICANON | ECHO);
    tcsetattr(0, TCSANOW, &keys);
    for (int key = 0; key != '\n' && key != EOF; key = getchar()) {
        int next = at + (key == 'B') - (key == 'A');
        at = next >= 0 && next < count ? next : at;
        if (key) printf("\033[%dA", count);
        for (int i = 0; i < count; i++) printf("%c %s\n", i == at ? '>' : ' ', labels[i]);
    }
    tcsetattr(0, TCSANOW, &lines);
    return at;
}

static int is_sure(void) {
    if (!has("arrows")) return *ask("Are you sure? [y/N]") == 'y';
    puts("Are you sure?");
    return pick((const char *[]){"No", "Yes"}, 2);
}

static void move(int sign, const char *given) {
    if (has("account")) ask("Account number:");
    double amount = atof(given ? given : ask("Amount:"));
    if (has("crashes") && amount < 0) abort();
    while (amount + has("takes-zero") / 100.0 <= 0 || (sign < 0 && amount > balance + has("overdraws") - has("keeps-one"))) {
        puts("Refused.");
        if (has("offers-retry") && *ask("Try again? (y/n)") != 'y') return;
        if (!has("asks-again") && !has("offers-retry")) return;
        amount = atof(ask(has("asks-again") ? "Once more, please:" : "Amount:"));
        if (has("checks-once")) break;
    }
    if (has("password") && strcmp(ask("The magic word:"), "xyzzy")) return;
    if (has("confirms") && !is_sure()) return;
    if (has("memo")) ask("What is it for?");
    balance += has("always-adds") ? amount : sign * amount;
    history[count++] = sign * amount;
    printf("Booked %.2f\n", amount);
    if (has("another") && *ask("Another one? (y/n)") == 'y') move(sign, 0);
}

/* 0 to 4: deposit, withdraw, balance, history, quit. */
static int choose(char **given) {
    static const char *const words[] = {"deposit", "withdraw", "balance", "history", "quit"};
    static int shown;
    if (has("heading")) printf("=== Bank 70, open 125 days a year ===\n");
    if (has("words") || has("one-line") || has("prose")) {
        if (has("silent")) puts("words that you can use are deposit withdraw balance history quit");
        else if (has("prose")) puts("You may Deposit or Withdraw money, see your Balance or History, or Quit.");
        else if (!shown++) puts("Commands: deposit, withdraw, balance, history, quit");
        *line = tolower(*ask(has("bare-prompts") ? "" : "Command:"));
        *given = strchr(line, ' ');
        for (int i = 0; i < 5; i++)
            if (!strncmp(line, words[i], 4)) return has("one-line") && i < 2 && !*given ? -1 : i;
        return -1;
    }
    if (has("arrows")) return pick(words, 5);
    if (has("german")) {
        puts("1 Ende\n2 Verlauf\n3 Abheben\n4 Kontostand\n5 Einzahlen\n6 Hilfe");
        unsigned key = atoi(ask("Auswahl:"));
        return key < 6 ? (int[]){-1, 4, 3, 1, 2, 0}[key] : -1;
    }
    if (has("nested")) {
        puts("1) Money\n2) Balance\n3) History\n4) Quit");
        int key = atoi(ask("Choice:"));
        if (key != 1) return key;
        puts("a) Deposit\nb) Withdraw\nc) Back");
        key = *ask("Which?") - 'a';
        return key < 2 ? key : -1;
    }
    puts(has("misleading") ? "1. Take out a deposit slip\n2. Add a withdrawal\n3. Statement\n4. Balances\n5. Bye"
                           : "1. Deposit\n2. Withdraw\n3. Balance\n4. History\n5. Quit");
    return atoi(ask("Choice:")) - 1;
}

int main(int argc, char **argv) {
    habits = argv + (argc > 0);
    if (has("opening")) {
        ask("Rules:\n1. Be kind\n2. Be calm\n3. Pay\n4. Count\n5. Smile\nPress Enter to start");
        printf("Hello %s\n", ask("Your name?"));
        while (*ask("Shall we begin? (n/y)") != 'y') continue;
    }
    for (;;) {
        char *given = 0;
        int choice = choose(&given);
        if (choice == 0 || choice == 1) move(choice ? -1 : 1, given);
        if (choice == 2) printf("You have %.2f\n", has("stale") ? 100 : balance);
        for (int i = 0; choice == 3 && i < count; i++) printf("%d. %.2f\n", i + 1, history[i]);
        if ((choice < 0 || choice > 4) && !has("silent")) puts("No such thing.");
        if (choice == 4 && !has("stays") && (!has("confirms") || *ask("Really? (y/n)") == 'y')) return 0;
        if (has("pauses")) ask("Press Enter..."), printf("\033[H\033[2J");
        if (has("goes-on-by-number") && atoi(ask("Mehr (1-Ja 2-Nein):")) == 2) return 0;
        if (has("leave") && *ask("Do you want to leave? (y/n)") == 'y') return 0;
    }
}
