#include <stdio.h>

static double balance = 100, history[100];
static int count;

static void move(int sign) {
    double amount;
    printf("Amount: ");
    if (scanf("%lf", &amount) != 1 || amount <= 0) {
        puts("That is no amount.");
    } else if (sign < 0 && amount > balance) {
        puts("You do not have that much.");
    } else if (count < 100) {
        balance += sign * amount;
        history[count++] = sign * amount;
        puts("Done.");
    }
}

int main(void) {
    for (;;) {
        int choice;
        printf("\n1. Deposit\n2. Withdraw\n3. Balance\n4. History\n5. Quit\nYour choice: ");
        if (scanf("%d", &choice) != 1 || choice == 5) return 0;
        if (choice == 1) move(1);
        if (choice == 2) move(-1);
        if (choice == 3) printf("You have $%.2f.\n", balance);
        for (int i = 0; choice == 4 && i < count; i++) printf("%+.2f\n", history[i]);
    }
}
