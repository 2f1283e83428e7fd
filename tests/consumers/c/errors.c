// Each mistake gives a status, and a text that names its cause and belongs to its thread.
#include <fftx.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define FAILS(status, cause, call) expect(__LINE__, call, status, cause)
#define INVALID(cause, call) FAILS(FFTX_ERROR_INVALID, cause, call)
#define OK(call) FAILS(FFTX_OK, "", call)
#define CHECK(condition) OK((condition) ? FFTX_OK : FFTX_ERROR_INTERNAL)

static int failures;

static void expect(int line, fftx_status got, fftx_status wanted, const char* cause) {
    if (got == wanted && strstr(fftx_last_error(), cause)) return;
    printf("line %d: status %d, last error: %s\n", line, (int)got, fftx_last_error());
    failures++;
}

static const fftx_box box = {2, {0, 0}, {3, 4}}, small = {2, {0, 0}, {3, 3}}, line = {1, {0}, {19}};
static const int kinds[] = {FFTX_DFT, FFTX_DFT}, parities[] = {FFTX_EVEN, FFTX_EVEN};
static double x[20], y[40];
static fftx_context* context;
static fftx_plan* forward;

static int fail_late(void* user, const int64_t* point, double* value) {
    ++*(int*)user;
    value[0] = 1;
    return point[0] == 2 && point[1] == 1 ? 7 : 0;
}

static int fail_to_write(void* user, const char* bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return 9;
}

static void specifications(void) {
    const int complex_type = FFTX_COMPLEX_DOUBLE;
    fftx_plan *plan = forward, *single;
    INVALID("the input box is a null pointer", fftx_plan_zero_embed(FFTX_DOUBLE, NULL, &box, &plan));
    CHECK(plan == NULL);
    INVALID("the result is a null pointer", fftx_plan_zero_embed(FFTX_DOUBLE, &box, &box, NULL));
    INVALID("kinds is a null pointer",
            fftx_plan_dft(FFTX_DOUBLE, complex_type, NULL, &box, &box, &box, &plan));
    INVALID("9 is no element type", fftx_plan_zero_embed(9, &box, &box, &plan));
    INVALID("one precision", fftx_plan_dft(FFTX_FLOAT, complex_type, kinds, &box, &box, &box, &plan));
    INVALID("the rank 5", fftx_plan_zero_embed(FFTX_DOUBLE, &(fftx_box){.rank = 5}, &box, &plan));
    INVALID("has 0 axes", fftx_plan_zero_embed(FFTX_DOUBLE, &(fftx_box){.rank = 0}, &box, &plan));
    INVALID("has 1 axes, but the graph has 2", fftx_plan_zero_embed(FFTX_DOUBLE, &box, &line, &plan));
    FAILS(FFTX_ERROR_BOX, "is not inside",
          fftx_plan_dft(FFTX_DOUBLE, complex_type, kinds, &line, &box, &box, &plan));
    FAILS(FFTX_ERROR_BOX, "(0,0)..=(3,4) is not inside", fftx_plan_extract(FFTX_DOUBLE, &small, &box, &plan));

    int calls = 0;
    const fftx_source late = fftx_from_callback(FFTX_DOUBLE, fail_late, &calls);
    const fftx_array symbol = fftx_dense(y, complex_type, small);
    FAILS(FFTX_ERROR_CALLBACK, "returned 7 at (2,1)", fftx_plan_kernel(FFTX_DOUBLE, late, &box, 1, &plan));
    CHECK(calls == 12);
    INVALID("null pointer", fftx_plan_kernel(FFTX_DOUBLE, fftx_from_array(NULL), &box, 1, &plan));
    INVALID("a complex symbol", fftx_plan_kernel(FFTX_DOUBLE, fftx_from_array(&symbol), &small, 1, &plan));
    FAILS(FFTX_ERROR_BOX, "symbol array covers",
          fftx_plan_kernel(complex_type, fftx_from_array(&symbol), &box, 1, &plan));
    fftx_array parts = fftx_dense(x, FFTX_DOUBLE, box);
    parts.imaginary = y;
    INVALID("symbol array has imaginary parts",
            fftx_plan_kernel(complex_type, fftx_from_array(&parts), &box, 1, &plan));
    INVALID("needs real values",
            fftx_plan_convolve(FFTX_DOUBLE, parities, fftx_from_array(&symbol), &small, &small, &plan));
    INVALID("numbers of axes", fftx_plan_convolve(FFTX_DOUBLE, parities, late, &box, &line, &plan));
    INVALID("at least one term",
            fftx_plan_convolve_separable(FFTX_DOUBLE, parities, 0, late, &box, &box, &plan));

    OK(fftx_plan_extract(FFTX_COMPLEX_FLOAT, &box, &small, &single));
    INVALID("Single precision", fftx_plan_chain((const fftx_plan*[]){forward, single}, 2, &plan));
    fftx_plan_destroy(single);
    FAILS(FFTX_ERROR_BOX, "the next one takes",
          fftx_plan_chain((const fftx_plan*[]){forward, forward}, 2, &plan));
    INVALID("a plan of the chain is a null pointer",
            fftx_plan_chain((const fftx_plan*[]){forward, NULL}, 2, &plan));
    INVALID("at least one plan", fftx_plan_chain(NULL, 0, &plan));
    INVALID("the index is 1", fftx_plan_port(forward, FFTX_INPUT, 1, &(fftx_port){.element_type = 0}));
}

static void graphs(void) {
    fftx_builder* builder;
    fftx_value value, result;
    fftx_plan *graph, *plan;
    INVALID("has 5 axes", fftx_builder_create(5, &builder));
    OK(fftx_builder_create(2, &builder));
    INVALID("has 1 axes, but the graph has 2", fftx_builder_input(builder, "x", FFTX_DOUBLE, &line, &value));
    INVALID("double precision", fftx_builder_input(builder, "x", FFTX_FLOAT, &box, &value));
    INVALID("the name is a null pointer", fftx_builder_scalar(builder, NULL, FFTX_DOUBLE, &value));
    OK(fftx_builder_input(builder, "x", FFTX_DOUBLE, &box, &value));
    INVALID("Add takes 2 operands", fftx_builder_function(builder, FFTX_ADD, &value, 1, &result));
    INVALID("another graph", fftx_builder_output(builder, "y", value + 1));
    INVALID("no axis 2", fftx_builder_coordinate(builder, &box, 2, &result));
    OK(fftx_builder_output(builder, "y", value));
    OK(fftx_builder_output(builder, "z", value));
    OK(fftx_builder_finish(builder, &graph));
    INVALID("2 outputs is used as a plan", fftx_plan_chain((const fftx_plan*[]){graph, forward}, 2, &plan));
    fftx_plan_destroy(graph);
    fftx_builder_destroy(builder);
}

static void runs(void) {
    fftx_compiled* compiled;
    INVALID("the context is a null pointer", fftx_compile(NULL, forward, &compiled));
    OK(fftx_compile(context, forward, &compiled));
    const fftx_array input = fftx_dense(x, FFTX_DOUBLE, box),
                     output = fftx_dense(y, FFTX_COMPLEX_DOUBLE, box);
    const fftx_array wrong[] = {fftx_dense(NULL, FFTX_DOUBLE, box),  fftx_dense(x, FFTX_DOUBLE, small),
                                fftx_dense(x, FFTX_FLOAT, box),      fftx_dense(x, FFTX_DOUBLE, line),
                                fftx_dense(y + 1, FFTX_DOUBLE, box), fftx_scalar(x, FFTX_DOUBLE)};
    INVALID("input array has a null pointer", fftx_run(compiled, &wrong[0], 1, &output, 1));
    FAILS(FFTX_ERROR_BOX, "input array covers (0,0)..=(3,3), but the plan reads (0,0)..=(3,4)",
          fftx_run(compiled, &wrong[1], 1, &output, 1));
    INVALID("holds f32, but the plan reads f64", fftx_run(compiled, &wrong[2], 1, &output, 1));
    INVALID("input array has 1 axes", fftx_run(compiled, &wrong[3], 1, &output, 1));
    INVALID("overlap", fftx_run(compiled, &wrong[4], 1, &output, 1));
    INVALID("the scalar is one real value", fftx_run(compiled, &wrong[5], 1, &output, 1));
    fftx_array parts = wrong[5];
    parts.imaginary = x + 1;
    INVALID("input array has imaginary parts", fftx_run(compiled, &parts, 1, &output, 1));
    INVALID("the compiled plan is a null pointer", fftx_run(NULL, &input, 1, &output, 1));
    INVALID("the list of outputs is a null pointer", fftx_run(compiled, &input, 1, NULL, 1));
    INVALID("inputs is -1", fftx_run(compiled, &input, -1, &output, 1));
    INVALID("the call has 1 inputs and 0 outputs", fftx_run(compiled, &input, 1, NULL, 0));
    INVALID("compiled for the CPU", fftx_run_on_device(compiled, &input, 1, &output, 1, NULL));
    OK(fftx_run(compiled, &input, 1, &output, 1));
    fftx_compiled_destroy(compiled);

    INVALID("nowhere", fftx_import_spl(context, "nowhere", &compiled));
    FAILS(FFTX_ERROR_IO, "the writer returned 9", fftx_export_spl(forward, fail_to_write, NULL, "forward"));
    INVALID("\"tpu\" is not a device", fftx_context_set_device(context, "tpu"));
    INVALID("the number of threads is -1", fftx_context_set_threads(context, -1));

    fftx_context* gpu;
    OK(fftx_context_create(&gpu));
    OK(fftx_context_set_cuda(gpu, 4000));
    FAILS(FFTX_ERROR_UNAVAILABLE, "", fftx_compile(gpu, forward, &compiled));
    fftx_context_destroy(gpu);
}

static void poisson(void) {
    const fftx_box grid = {3, {0, 0, 0}, {1, 1, 1}}, huge = {3, {1, 1, 1}, {1 << 22, 1 << 22, 1 << 22}};
    const fftx_array rho = fftx_dense(x, FFTX_DOUBLE, grid), phi = fftx_dense(y, FFTX_FLOAT, grid);
    fftx_poisson_settings* settings;
    fftx_poisson* solver;
    OK(fftx_poisson_settings_create(&settings));
    INVALID("the spacing on axis 2", fftx_poisson_settings_set_spacing(settings, (double[]){1, 1, 0}));
    INVALID("\"pint\"", fftx_poisson_settings_set_green(settings, "pint"));
    INVALID("has 2 axes, but must have 3", fftx_poisson_create(context, &box, settings, &solver));
    FAILS(FFTX_ERROR_MEMORY, "EiB", fftx_poisson_create(context, &huge, settings, &solver));
    OK(fftx_poisson_create(context, &grid, settings, &solver));
    INVALID("phi is a null pointer", fftx_poisson_solve(solver, &rho, NULL));
    INVALID("holds f32, but the plan writes f64", fftx_poisson_solve(solver, &rho, &phi));
    INVALID("compiled for the CPU", fftx_poisson_solve_on_device(solver, &rho, &rho, NULL));
    fftx_poisson_destroy(solver);
    fftx_poisson_settings_destroy(settings);
}

static void* fail_elsewhere(void* unused) {
    CHECK(fftx_last_error()[0] == 0);
    INVALID("the context is a null pointer", fftx_context_set_threads(NULL, 1));
    return unused;
}

int main(void) {
    OK(fftx_context_create(&context));
    OK(fftx_plan_dft(FFTX_DOUBLE, FFTX_COMPLEX_DOUBLE, kinds, &box, &box, &box, &forward));
    specifications();
    graphs();
    runs();
    poisson();

    pthread_t thread;
    INVALID("\"sse\" is not a route", fftx_context_set_route(context, "sse"));
    CHECK(pthread_create(&thread, NULL, fail_elsewhere, NULL) == 0 && pthread_join(thread, NULL) == 0);
    CHECK(strstr(fftx_last_error(), "sse"));

    fftx_plan_destroy(forward);
    fftx_plan_destroy(NULL);
    fftx_string_destroy(NULL);
    fftx_context_destroy(context);
    return failures == 0 ? 0 : 1;
}
