/* What programs of several processes need, to behave here as they do anywhere. It follows steady.c. */
#include <semaphore.h>
#include <sys/stat.h>

enum { LONGEST_NAME = 280, READ_AND_WRITE = 3 };

/* The kernel wakes a traced process even for a signal that it ignores, such as a child's end. */
ssize_t write(int file, const void *bytes, size_t count)
{
    static __typeof__(&write) write_once;
    if (!write_once) {
        write_once = REAL(write);
    }
    ssize_t done = write_once(file, bytes, count);
    while (done > 0 && (size_t)done < count && is_in_tree()) {
        ssize_t more = write_once(file, (const char *)bytes + done, count - done);
        if (more <= 0) {
            break;
        }
        done += more;
    }
    return done;
}

/* All runs share /dev/shm, so its names stand for files in the program's own directory. */
static char *own_name(char path[LONGEST_NAME], const char *kind, const char *name)
{
    REAL(snprintf)(path, LONGEST_NAME, ".%s-%s", kind, name + (*name == '/'));
    return path;
}

int shm_open(const char *name, int flags, mode_t mode)
{
    char path[LONGEST_NAME];
    return REAL(open)(own_name(path, "shm", name), flags | O_CLOEXEC, mode);
}

int shm_unlink(const char *name)
{
    char path[LONGEST_NAME];
    return REAL(unlink)(own_name(path, "shm", name));
}

/* It gets its name only once it has its value. */
static int create_semaphore(const char *path, unsigned value)
{
    char draft[] = ".sem-XXXXXX";
    sem_t first;
    int file = sem_init(&first, 1, value) ? -1 : REAL(mkstemp)(draft);
    if (file < 0) {
        return -1;
    }
    int has_failed = write(file, &first, sizeof first) < 0 || REAL(link)(draft, path);
    int cause = errno;
    REAL(close)(file);
    REAL(unlink)(draft);
    errno = cause;
    return -has_failed;
}

sem_t *sem_open(const char *name, int flags, ...)
{
    char path[LONGEST_NAME];
    own_name(path, "sem", name);
    if (flags & O_CREAT) {
        va_list rest;
        va_start(rest, flags);
        (void)va_arg(rest, int);
        unsigned value = va_arg(rest, unsigned);
        va_end(rest);
        if (create_semaphore(path, value) && (errno != EEXIST || (flags & O_EXCL))) {
            return SEM_FAILED;
        }
    }
    int file = REAL(open)(path, O_RDWR);
    if (file < 0) {
        return SEM_FAILED;
    }
    void *pages = mmap(NULL, sizeof(sem_t), READ_AND_WRITE, SHARED, file, 0);
    REAL(close)(file);
    return pages == (void *)-1 ? SEM_FAILED : pages;
}

int sem_close(sem_t *semaphore)
{
    return (int)REAL(syscall)(SYS_munmap, semaphore, sizeof *semaphore);
}

int sem_unlink(const char *name)
{
    char path[LONGEST_NAME];
    return REAL(unlink)(own_name(path, "sem", name));
}

int mkfifo(const char *path, mode_t mode)
{
    int result = REAL(mkfifo)(path, mode);
    if (result) {
        report_if_refused();
    }
    return result;
}

#ifdef __GLIBC__
/* Where `argc` is, with the arguments and the environment above it. */
extern char *__libc_stack_end;

/* AddressSanitizer reads its options from /proc/self, which only a run's first process may open. */
const char *__asan_default_options(void)
{
    char **start = (char **)__libc_stack_end;
    const char *options = find_variable(start + *(long *)start + 2, "ASAN_OPTIONS=");
    return options ? options : "";
}
#endif
