#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    srand(time(NULL));
    int secret = rand() % 100 + 1;
    int guess, tries = 0;
    while (printf("Your guess: "), scanf("%d", &guess) == 1) {
        tries++;
        if (guess == secret) {
            printf("Correct! Guesses: %d\n", tries);
            break;
        }
        puts(guess < secret ? "Higher" : "Lower");
    }
    return 0;
}
