/* Stands before a file of unit tests, whose asserts have been rewritten to use it. */
void c4grade_stop(const char *);
void c4grade_forget(void);
int c4grade_int(const char *, int);
unsigned c4grade_unsigned(const char *, unsigned);
long c4grade_long(const char *, long);
unsigned long c4grade_unsigned_long(const char *, unsigned long);
long long c4grade_long_long(const char *, long long);
unsigned long long c4grade_unsigned_long_long(const char *, unsigned long long);
float c4grade_float(const char *, float);
double c4grade_double(const char *, double);
long double c4grade_long_double(const char *, long double);
const volatile void *c4grade_pointer(const char *, const volatile void *);
const char *c4grade_text(const char *, const char *);

#define C4GRADE_ASSERT(words, ...) (c4grade_forget(), (__VA_ARGS__) ? (void)0 : c4grade_stop(words))
#define C4GRADE_TEXT(...) c4grade_text(#__VA_ARGS__, (const char *)(__VA_ARGS__))
/* Adding a choice brings small integers up to `int`, as the comparison would. */
#define C4GRADE_VALUE(...) \
    _Generic(1 ? (__VA_ARGS__) : 0, int: c4grade_int, unsigned: c4grade_unsigned, long: c4grade_long, \
        unsigned long: c4grade_unsigned_long, long long: c4grade_long_long, \
        unsigned long long: c4grade_unsigned_long_long, float: c4grade_float, double: c4grade_double, \
        long double: c4grade_long_double, default: c4grade_pointer)(#__VA_ARGS__, (__VA_ARGS__))

#define main c4grade_main_of_tests
