#include "counts.h"

int main(void)
{
    return 0;
}
