#include <stdio.h>

int larger(int a, int b) { return a > b ? a : b; }

int main(void) {
    int best, next;
    scanf("%d", &best);
    while (scanf("%d", &next) == 1) best = larger(best, next);
    printf("%d\n", best);
    return 0;
}
