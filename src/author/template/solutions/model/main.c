#include <stdio.h>

int main(void) {
    char name[64];
    printf("Your name: ");
    if (scanf("%63s", name) == 1) {
        printf("Hello, %s!\n", name);
    }
    return 0;
}
