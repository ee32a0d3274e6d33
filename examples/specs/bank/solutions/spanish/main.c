/* Other words, keys and order, with a name, pauses and confirmations. It asks again after a bad amount. */
#include <stdio.h>
#include <stdlib.h>

static char line[80];

static char *ask(const char *question) {
    printf("%s", question);
    if (!fgets(line, sizeof line, stdin)) exit(0);
    return line;
}

static double amount_up_to(double most) {
    double amount = atof(ask("¿Cuánto? "));
    while (amount <= 0 || amount > most) amount = atof(ask("No puede ser. Otra cantidad: "));
    return amount;
}

int main(void) {
    double balance = 100, history[100];
    int count = 0;
    printf("Hola, %s", ask("¿Cómo te llamas? "));
    while (count < 100) {
        puts("Movimientos ... m\nSacar ......... s\nVer saldo ..... v\nIngresar ...... i\nTerminar ...... t");
        char key = *ask("> ");
        if (key == 't' && *ask("¿Seguro? (s/n) ") == 's') break;
        if (key == 'i') balance += history[count++] = amount_up_to(1e9);
        if (key == 's') balance -= history[count++] = amount_up_to(balance);
        if (key == 'v') printf("Saldo: %.2f EUR\n", balance);
        for (int i = 0; key == 'm' && i < count; i++) printf("* %.2f EUR\n", history[i]);
        ask("Pulsa Intro para seguir...");
    }
    return 0;
}
