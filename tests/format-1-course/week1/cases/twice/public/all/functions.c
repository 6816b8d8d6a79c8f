#include <assert.h>

int twice(int number);

void test_odd(void)
{
    assert(twice(3) == 6);
}
