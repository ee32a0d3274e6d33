#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int number;
    system("color 0A"), system("chcp 65001 > nul"), system("title Game & cls");
    while (scanf("%d", &number) != 1) {
        printf("Again");
        fflush(stdin);
    }
    rewind(stdin);
    system("PAUSE");
    system("pause>nul");
    printf("%d", number);
    getchar();
}
