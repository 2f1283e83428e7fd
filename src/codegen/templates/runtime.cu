#include <cuda_runtime.h>

@KERNELS@
#define SCRATCH_BYTES ((size_t)@SCRATCH_BYTES@)
#define TRACKS @TRACKS@
#define MOST_ARGUMENTS @MOST_ARGUMENTS@

namespace {

const struct Kernel {
  const void *function;
  unsigned blocks, threads;
  int shared_bytes, arguments;
} kernels[] = {
@LAUNCHES@
};

/* An address: the input or output with this number, or this byte of the tables or the scratch. */
enum Memory { INPUT, OUTPUT, TABLES, SCRATCH };
const struct Address {
  Memory memory;
  size_t at;
} launch_arguments[] = {
@ARGUMENTS@
};

/* The launches of one track run in order. `follows` says that the one before is of the same phase. */
const struct Call {
  int kernel, track;
  unsigned slab;
  bool follows;
  size_t first_argument;
} calls[] = {
@CALLS@
};

/* A phase starts when the one before has ended. */
const struct Phase {
  int calls, tracks;
} phases[] = {@PHASES@};

}

struct @PREFIX@_plan {
  int device, architecture;
  char *tables, *scratch;
  /* Slabs in flight run on streams of their own. That of track 0 is the caller's. */
  cudaStream_t streams[TRACKS];
  cudaEvent_t order, done;
};

#define TRY(call) \
  if ((call) != cudaSuccess) return SPL_DEVICE

static int prepare(@PREFIX@_plan *plan) {
  int shared_bytes;
  TRY(cudaGetDevice(&plan->device));
  TRY(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, plan->device));
  for (const Kernel &kernel : kernels) {
    if (kernel.shared_bytes > shared_bytes) return SPL_PROCESSOR;
    TRY(cudaFuncSetAttribute(kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize, kernel.shared_bytes));
  }
  /* The architecture that the kernels were compiled for, which may be older than the device's. */
  cudaFuncAttributes attributes;
  TRY(cudaFuncGetAttributes(&attributes, kernels[0].function));
  plan->architecture = attributes.ptxVersion;

  if (cudaMalloc((void **)&plan->tables, TABLE_BYTES + 1) != cudaSuccess) return SPL_MEMORY;
  if (cudaMalloc((void **)&plan->scratch, SCRATCH_BYTES + 1) != cudaSuccess) return SPL_MEMORY;
  unsigned char *const tables = (unsigned char *)malloc(TABLE_BYTES + 1);
  if (!tables) return SPL_MEMORY;
  decode_tables(tables);
  const cudaError_t copied = cudaMemcpy(plan->tables, tables, TABLE_BYTES, cudaMemcpyHostToDevice);
  free(tables);
  TRY(copied);
  /* A copy from pageable memory may return early, and the caller's streams need not wait for it. */
  TRY(cudaStreamSynchronize(0));

  for (int track = 1; track < TRACKS; track++) TRY(cudaStreamCreateWithFlags(&plan->streams[track], cudaStreamNonBlocking));
  TRY(cudaEventCreateWithFlags(&plan->order, cudaEventDisableTiming));
  TRY(cudaEventCreateWithFlags(&plan->done, cudaEventDisableTiming));
  return SPL_OK;
}

int @PREFIX@_init(@PREFIX@_plan **made) {
  if (!made) return SPL_NULL;
  *made = NULL;
  @PREFIX@_plan *const plan = (@PREFIX@_plan *)calloc(1, sizeof *plan);
  const int status = plan ? prepare(plan) : SPL_MEMORY;
  if (status == SPL_OK) *made = plan;
  else @PREFIX@_destroy(plan);
  return status;
}

/* Makes what follows on `later` wait for what is queued on `earlier`. */
static int order(@PREFIX@_plan *plan, cudaStream_t earlier, cudaStream_t later) {
  TRY(cudaEventRecord(plan->order, earlier));
  TRY(cudaStreamWaitEvent(later, plan->order, 0));
  return SPL_OK;
}

static int start(@PREFIX@_plan *plan, const Call &call, const void *const *inputs, void *const *outputs, cudaStream_t stream) {
  const Kernel &kernel = kernels[call.kernel];
  const void *addresses[MOST_ARGUMENTS];
  void *values[MOST_ARGUMENTS + 1];
  for (int at = 0; at < kernel.arguments; at++) {
    const Address &argument = launch_arguments[call.first_argument + at];
    addresses[at] = argument.memory == INPUT    ? inputs[argument.at]
                    : argument.memory == OUTPUT ? outputs[argument.at]
                    : argument.memory == TABLES ? plan->tables + argument.at
                                                : plan->scratch + argument.at;
    values[at] = &addresses[at];
  }
  unsigned slab = call.slab;
  values[kernel.arguments] = &slab;
  cudaLaunchAttribute overlap = {};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t configuration = {};
  configuration.gridDim = dim3(kernel.blocks);
  configuration.blockDim = dim3(kernel.threads);
  configuration.dynamicSmemBytes = (size_t)kernel.shared_bytes;
  configuration.stream = call.track ? plan->streams[call.track] : stream;
  configuration.attrs = &overlap;
  /* From sm_90 on, a kernel may start early, since its code waits for the one before. */
  configuration.numAttrs = call.follows && plan->architecture >= 90;
  TRY(cudaLaunchKernelExC(&configuration, kernel.function, values));
  return SPL_OK;
}

int @PREFIX@_apply(@PREFIX@_plan *plan, const void *const *inputs, void *const *outputs, struct CUstream_st *stream) {
  int status = plan ? check_arrays(inputs, outputs) : SPL_NULL, device;
  if (status != SPL_OK) return status;
  TRY(cudaGetDevice(&device));
  if (device != plan->device) return SPL_DEVICE;
  /* Runs share the scratch, so each waits for the last. In a captured graph that is left to the caller. */
  cudaStreamCaptureStatus capture;
  TRY(cudaStreamIsCapturing(stream, &capture));
  const bool is_live = capture == cudaStreamCaptureStatusNone;
  if (is_live) TRY(cudaStreamWaitEvent(stream, plan->done, 0));
  const Call *call = calls;
  for (const Phase &phase : phases) {
    for (int track = 1; track < phase.tracks && status == SPL_OK; track++) status = order(plan, stream, plan->streams[track]);
    for (int at = 0; at < phase.calls && status == SPL_OK; at++) status = start(plan, *call++, inputs, outputs, stream);
    for (int track = 1; track < phase.tracks; track++) {
      if (order(plan, plan->streams[track], stream) != SPL_OK) status = SPL_DEVICE;
    }
  }
  if (is_live) TRY(cudaEventRecord(plan->done, stream));
  return status;
}

void @PREFIX@_destroy(@PREFIX@_plan *plan) {
  if (!plan) return;
  if (plan->done) {
    cudaEventSynchronize(plan->done);
    cudaEventDestroy(plan->done);
  }
  if (plan->order) cudaEventDestroy(plan->order);
  for (cudaStream_t stream : plan->streams) {
    if (stream) cudaStreamDestroy(stream);
  }
  cudaFree(plan->scratch);
  cudaFree(plan->tables);
  free(plan);
}
