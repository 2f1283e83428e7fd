/* What a cudaStream_t points to. */
struct CUstream_st;

/* Makes a plan on the current device, which must be current for each run too. */
int @PREFIX@_init(@PREFIX@_plan **plan);

/* Queues a run on `stream` and returns without waiting for it. The arrays are in the device's memory, and complex
   ones are aligned to two reals. One thread at a time may call this for one plan. */
@RUN@;

/* The same, with the addresses in two lists in the host's memory. */
int @PREFIX@_apply(@PREFIX@_plan *plan, const void *const *inputs, void *const *outputs, struct CUstream_st *stream);
