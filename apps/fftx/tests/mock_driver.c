// A CUDA driver for one card, which describes itself and refuses every kernel.
#include <stddef.h>
#include <string.h>

#define ANSWERS(name, type, value) \
    int name(type* answer) { return *answer = value, 0; }
#define SUCCEEDS(name) \
    int name(void) { return 0; }

SUCCEEDS(cuInit)
SUCCEEDS(cuCtxPushCurrent_v2)
SUCCEEDS(cuCtxPopCurrent_v2)
SUCCEEDS(cuDevicePrimaryCtxRelease_v2)
ANSWERS(cuDriverGetVersion, int, VERSION)
ANSWERS(cuDeviceGetCount, int, 1)
ANSWERS(cuDeviceGet, int, 0)
ANSWERS(cuDevicePrimaryCtxRetain, size_t, 1)

int cuDeviceGetName(char* name) { return strcpy(name, "mock"), 0; }
int cuModuleLoadData(void) { return 200; }
int cuGetErrorString(int error, const char** text) { return *text = error ? "invalid image" : "", 0; }

int cuDeviceGetAttribute(int* value, int attribute) {
    enum { MAJOR = 75, MINOR = 76 };
    return *value = attribute == MAJOR ? 9 : attribute == MINOR ? 0 : 1 << 16, 0;
}
