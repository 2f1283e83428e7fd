/* Makes a plan that runs on at most `threads` threads, or with 0 on as many as OpenMP offers. Code that is built
   without OpenMP runs on one. The result does not depend on their number. */
int @PREFIX@_init(@PREFIX@_plan **plan, int threads);

/* The threads that a run uses. A small problem takes fewer than it is offered. */
int @PREFIX@_threads(const @PREFIX@_plan *plan);

/* Computes the outputs. Any number of threads may run one plan at once. */
@RUN@;

/* The same, with the addresses in two lists. */
int @PREFIX@_apply(@PREFIX@_plan *plan, const void *const *inputs, void *const *outputs);
