// A disk that misbehaves, for a process that is started with this library in LD_PRELOAD (Linux).
//
//   cc -shared -fPIC -O2 -o disk.so disk.c -ldl
//
// DISK_SYNC_MS adds that many milliseconds to every sync. DISK_STATE names a file that is read at
// each write and sync, so that the disk can change under a running process. It holds one word:
//
//   full      writes fail with ENOSPC
//   failing   writes reach the page cache, and syncs fail with EIO
//   stalled   syncs do not return until the word changes
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ({ static __typeof__(name) *real; real ? real : (real = dlsym(RTLD_NEXT, #name)); })

static bool disk_is(const char *wanted) {
    const char *path = getenv("DISK_STATE");
    int file = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) return false;
    char state[16] = {0};
    ssize_t length = read(file, state, sizeof state - 1);
    close(file);
    return length > 0 && strcmp(state, wanted) == 0;
}

static bool has_no_room(int fd) {
    struct stat file;
    bool full = fd > STDERR_FILENO && disk_is("full") && fstat(fd, &file) == 0 && S_ISREG(file.st_mode);
    if (full) errno = ENOSPC;
    return full;
}

static bool fails_to_sync(void) {
    const char *delay = getenv("DISK_SYNC_MS");
    if (delay) usleep(atoi(delay) * 1000);
    while (disk_is("stalled")) usleep(5000);
    bool failing = disk_is("failing");
    if (failing) errno = EIO;
    return failing;
}

ssize_t write(int fd, const void *bytes, size_t count) {
    return has_no_room(fd) ? -1 : REAL(write)(fd, bytes, count);
}

ssize_t pwrite(int fd, const void *bytes, size_t count, off_t at) {
    return has_no_room(fd) ? -1 : REAL(pwrite)(fd, bytes, count, at);
}

ssize_t pwrite64(int fd, const void *bytes, size_t count, off64_t at) {
    return has_no_room(fd) ? -1 : REAL(pwrite64)(fd, bytes, count, at);
}

int fsync(int fd) { return fails_to_sync() ? -1 : REAL(fsync)(fd); }

int fdatasync(int fd) { return fails_to_sync() ? -1 : REAL(fdatasync)(fd); }
