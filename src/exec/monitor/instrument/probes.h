/* What an instrumented program calls. It goes before text that is already preprocessed, under any
 * standard of C, so it includes nothing. The first argument of a probe is the number of its site. */
#ifndef C4G_PROBES_H
#define C4G_PROBES_H

typedef __SIZE_TYPE__ c4g_size;

void c4g_at(int);
void c4g_loop(int);
void c4g_turn(int);
long c4g_enter(int);
void c4g_leave(const long *);
void c4g_leave_main(const long *);
void *c4g_fill(int, const volatile void *, c4g_size);
void c4g_use(int, int, ...);
void c4g_target(int, int, ...);
void c4g_pointer(int, const volatile void *);
long c4g_index(int, const volatile void *, c4g_size, c4g_size, int, long);
void c4g_zero_divisor(int);

#define C4G_FRAME(site, leave) \
    long c4g_frame __attribute__((__cleanup__(leave))) = c4g_enter(site);
#define C4G_FILL(site, name) *c4g_filled##site = c4g_fill(site, &name, sizeof name)
#define C4G_NO_RETURN(site, ...) \
    { __typeof__(__VA_ARGS__) c4g_result, C4G_FILL(site, c4g_result); return c4g_result; }

#define C4G_TYPE(value) (__builtin_classify_type(value) * 256 + (int)(sizeof(value) % 256))
#define C4G_CHECK(site, value) c4g_use(site, C4G_TYPE(value), value)

/* Each of these evaluates its expression once, and yields it. */
#define C4G_USE(site, ...) \
    ({ __auto_type c4g_value = (__VA_ARGS__); C4G_CHECK(site, c4g_value); c4g_value; })
#define C4G_CHANGE(site, ...) \
    (*({ __auto_type c4g_value = &(__VA_ARGS__); C4G_CHECK(site, *c4g_value); c4g_value; }))
#define C4G_POINTER(site, ...) \
    ({ __auto_type c4g_value = (__VA_ARGS__); c4g_pointer(site, c4g_value); c4g_value; })
#define C4G_TARGET(site, ...) \
    ({ __auto_type c4g_value = (__VA_ARGS__); \
       c4g_target(site, C4G_TYPE(c4g_value), c4g_value); c4g_value; })
#define C4G_DIVISOR(site, ...) \
    ({ __auto_type c4g_value = +(__VA_ARGS__); if (!c4g_value) c4g_zero_divisor(site); c4g_value; })

/* `base` has no side effects. To name a row that is then not indexed is only to take its address. */
#define C4G_IS_ARRAY(value) \
    (!__builtin_types_compatible_p(__typeof__(value), __typeof__(((void)0, value))))
#define C4G_INDEX(site, base, is_indexed, ...) \
    c4g_index(site, base, C4G_IS_ARRAY(base) ? sizeof base : 0, sizeof base[0], \
              is_indexed || !C4G_IS_ARRAY(base[0]), (__VA_ARGS__))

/* These stand in for the C library's functions of the same names. */
void *c4g_lib_malloc(c4g_size);
void *c4g_lib_calloc(c4g_size, c4g_size);
void *c4g_lib_realloc(void *, c4g_size);
void *c4g_lib_reallocarray(void *, c4g_size, c4g_size);
void c4g_lib_free(void *);
char *c4g_lib_strdup(const char *);
char *c4g_lib_strndup(const char *, c4g_size);

void *c4g_lib_memcpy(void *, const void *, c4g_size);
void *c4g_lib_memmove(void *, const void *, c4g_size);
void *c4g_lib_memset(void *, int, c4g_size);
c4g_size c4g_lib_strlen(const char *);
char *c4g_lib_strcpy(char *, const char *);
char *c4g_lib_strncpy(char *, const char *, c4g_size);
char *c4g_lib_strcat(char *, const char *);
char *c4g_lib_strncat(char *, const char *, c4g_size);
int c4g_lib_strcmp(const char *, const char *);
int c4g_lib_strncmp(const char *, const char *, c4g_size);
char *c4g_lib_strchr(const char *, int);
char *c4g_lib_strrchr(const char *, int);
char *c4g_lib_strstr(const char *, const char *);
char *c4g_lib_strtok(char *, const char *);
int c4g_lib_atoi(const char *);
void c4g_lib_qsort(void *, c4g_size, c4g_size, int (*)(const void *, const void *));

int c4g_lib_scanf(const char *, ...);
int c4g_lib_fscanf(void *, const char *, ...);
int c4g_lib_sscanf(const char *, const char *, ...);
char *c4g_lib_gets(char *);
char *c4g_lib_fgets(char *, int, void *);
c4g_size c4g_lib_fread(void *, c4g_size, c4g_size, void *);
long c4g_lib_read(int, void *, c4g_size);
long c4g_lib_getline(char **, c4g_size *, void *);
long c4g_lib_getdelim(char **, c4g_size *, int, void *);

int c4g_lib_printf(const char *, ...);
int c4g_lib_fprintf(void *, const char *, ...);
int c4g_lib_dprintf(int, const char *, ...);
int c4g_lib_sprintf(char *, const char *, ...);
int c4g_lib_snprintf(char *, c4g_size, const char *, ...);
int c4g_lib_vprintf(const char *, __builtin_va_list);
int c4g_lib_vfprintf(void *, const char *, __builtin_va_list);
int c4g_lib_puts(const char *);
int c4g_lib_fputs(const char *, void *);
int c4g_lib_putchar(int);
int c4g_lib_putc(int, void *);
int c4g_lib_fputc(int, void *);
c4g_size c4g_lib_fwrite(const void *, c4g_size, c4g_size, void *);
long c4g_lib_write(int, const void *, c4g_size);
int c4g_lib_setvbuf(void *, char *, int, c4g_size);
void c4g_lib_setbuf(void *, char *);
void c4g_lib__exit(int);
void c4g_lib__Exit(int);

#endif
