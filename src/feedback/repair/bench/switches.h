/* Read before each file of a program that has switches. It includes nothing, so that the program
 * has the same names to itself as in its own build. */
#ifndef C4GRADE_MOST_SITES
#define C4GRADE_MOST_SITES 16384

/* The version that each site is to run. 0 is the student's own. */
extern __thread unsigned short c4grade_versions[C4GRADE_MOST_SITES];

/* Both count a step, and end the trial when it has none left. */
int c4grade_pick(int site);
int c4grade_step(void);

int c4grade_printf(int print, const char *format, ...);
int c4grade_fprintf(int print, void *stream, const char *format, ...);
int c4grade_puts(int print, const char *line);
int c4grade_putchar(int print, int character);

#define while(...) while (c4grade_step() && (__VA_ARGS__))
#define for(...) for (__VA_ARGS__) if (!c4grade_step()) {} else
#define goto if (!c4grade_step()) {} else goto
#endif
