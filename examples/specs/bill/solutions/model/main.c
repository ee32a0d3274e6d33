#include <stdio.h>
#include <time.h>

int main(void) {
    double total = 0;
    int people = 0;
    printf("Total: ");
    scanf("%lf", &total);
    printf("People: ");
    while (scanf("%d", &people) == 1 && people < 1) {
        printf("At least one, please: ");
    }
    printf("Each pays %.2f\n", total / people);
    printf("Receipt no. %ld\n", (long)time(NULL) % 10000);
    return 0;
}
