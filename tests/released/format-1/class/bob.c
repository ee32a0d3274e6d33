#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int n = 0;
    printf("Number: ");
    if (scanf("%d", &n) == 1) printf("Double: %d\n", 2 * abs(n));
    return 0;
}
