// A stand-in for the part of the CUDA runtime that offline code uses. Work is put off until something waits
// for it, and then only what that depends on is done, so a missing order between streams gives a wrong
// result.
#include "../compiler/emulation.hpp"

#include <stdlib.h>

#include <functional>
#include <map>
#include <memory>

struct Work {
    std::vector<std::shared_ptr<Work>> after;
    std::function<bool()> action;
};
struct CUstream_st {
    std::shared_ptr<Work> last;
};
struct CUevent_st : CUstream_st {};
using cudaStream_t = CUstream_st*;
using cudaEvent_t = CUevent_st*;

enum cudaError_t { cudaSuccess, cudaErrorInvalidValue };
enum cudaStreamCaptureStatus { cudaStreamCaptureStatusNone };
enum cudaDeviceAttr { cudaDevAttrMaxSharedMemoryPerBlockOptin };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
enum cudaMemcpyKind { cudaMemcpyHostToDevice };
enum cudaLaunchAttributeID { cudaLaunchAttributeProgrammaticStreamSerialization };
constexpr unsigned cudaStreamNonBlocking = 1, cudaEventDisableTiming = 2;

struct dim3 {
    unsigned x;
    dim3(unsigned extent = 1) : x(extent) {}
};
struct cudaFuncAttributes {
    int ptxVersion;
};
struct cudaLaunchAttribute {
    cudaLaunchAttributeID id;
    union {
        int programmaticStreamSerializationAllowed;
    } val;
};
struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute* attrs;
    unsigned numAttrs;
};

struct Registration {
    void (*start)();
    size_t addresses, shared_bytes;
};
static std::map<const void*, Registration> registered;
static CUstream_st default_stream;
static int resources;

template <class... Parameters>
size_t addresses_of(void (*)(Parameters...)) {
    return sizeof...(Parameters) - 1;
}

// Does what nvcc's own code does for each kernel when a program starts.
template <auto kernel>
int register_kernel() {
    registered[(const void*)kernel] = {[] { call(kernel); }, addresses_of(kernel), 48 << 10};
    return 0;
}

static std::shared_ptr<Work>& last_of(cudaStream_t stream) {
    return (stream ? stream : &default_stream)->last;
}

static bool finish(const std::shared_ptr<Work>& work) {
    if (!work) return true;
    bool is_sound = true;
    for (const auto& earlier : std::exchange(work->after, {})) is_sound &= finish(earlier);
    const auto action = std::exchange(work->action, nullptr);
    return (!action || action()) && is_sound;
}

template <class T>
cudaError_t give(T* place, T value) {
    return *place = value, cudaSuccess;
}

inline cudaError_t cudaGetDevice(int* device) { return give(device, 0); }
inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr, int) { return give(value, 227 << 10); }
inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void*) {
    return give(attributes, {90});
}
inline cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute, int bytes) {
    return give(&registered.at(kernel).shared_bytes, size_t(bytes));
}
inline cudaError_t cudaMalloc(void** memory, size_t bytes) {
    resources++;
    return give(memory, memset(aligned_alloc(256, bytes / 256 * 256 + 256), 0xff, bytes));
}
inline cudaError_t cudaFree(void* memory) {
    return resources -= memory != nullptr, free(memory), cudaSuccess;
}
inline cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind) {
    return memcpy(to, from, bytes), cudaSuccess;
}
inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
    return resources++, give(stream, new CUstream_st);
}
inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
    return resources++, give(event, new CUevent_st);
}
inline cudaError_t cudaStreamDestroy(cudaStream_t stream) { return resources--, delete stream, cudaSuccess; }
inline cudaError_t cudaEventDestroy(cudaEvent_t event) { return resources--, delete event, cudaSuccess; }
inline cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
    return give(status, cudaStreamCaptureStatusNone);
}
inline cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return give(&event->last, last_of(stream));
}
inline cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
    return give(&last_of(stream), std::make_shared<Work>(Work{{event->last, last_of(stream)}, nullptr}));
}
inline cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return finish(last_of(stream)) ? cudaSuccess : cudaErrorInvalidValue;
}
inline cudaError_t cudaEventSynchronize(cudaEvent_t event) { return cudaStreamSynchronize(event); }

inline cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* given, const void* function, void** values) {
    const Registration kernel = registered.at(function);
    if (given->dynamicSmemBytes > kernel.shared_bytes) return cudaErrorInvalidValue;
    std::vector<void*> addresses;
    for (size_t at = 0; at < kernel.addresses; at++) addresses.push_back(*static_cast<void**>(values[at]));
    const auto action = [=, number = *static_cast<unsigned*>(values[kernel.addresses]), shape = *given] {
        arguments = addresses.data(), slab = number, body = kernel.start;
        return launch(shape.gridDim.x, shape.blockDim.x, shape.dynamicSmemBytes);
    };
    return give(&last_of(given->stream), std::make_shared<Work>(Work{{last_of(given->stream)}, action}));
}

// Defines `exercise`, which runs the plan `subject` on a stream of its own, and returns 0 if all went well.
#define EXERCISE                                                                                    \
    extern "C" int exercise(const void* const* inputs, void* const* outputs) {                      \
        CUstream_st stream;                                                                         \
        spl_subject_plan* plan;                                                                     \
        if (spl_subject_init(&plan) || spl_subject_apply(plan, inputs, outputs, &stream)) return 1; \
        if (cudaStreamSynchronize(&stream)) return 2;                                               \
        spl_subject_destroy(plan);                                                                  \
        return resources ? 3 : 0;                                                                   \
    }
