// Every feature of the C ABI, against direct sums and closed forms.
#define _XOPEN_SOURCE 700

#include <complex.h>
#include <fftx.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)   \
    ((condition) ? (void)0 \
                 : (printf("line %d fails; last error: %s\n", __LINE__, fftx_last_error()), exit(1)))
#define OK(call) CHECK((call) == FFTX_OK)
#define EACH(i, n) for (int i = 0; i < (n); i++)

static const fftx_box box = {2, {1, 1}, {6, 5}}, line = {1, {0}, {7}};
static const int forward[] = {FFTX_DFT, FFTX_DFT};
static fftx_context* context;
static double field[6][5], series[8] = {3, -1, 4, 1, -5, 9, 2, -6};

static int near(double complex got, double complex wanted) { return cabs(got - wanted) < 1e-11; }

static double complex dft(int k, int l) {
    double complex sum = 0;
    EACH(i, 6)
        EACH(j, 5) sum += field[i][j] * cexp(-2 * M_PI * I * (i * k / 6.0 + j * l / 5.0));
    return sum;
}

// Compiles and destroys the plan.
static fftx_compiled* compiled(fftx_plan* plan) {
    fftx_compiled* result;
    OK(fftx_compile(context, plan, &result));
    fftx_plan_destroy(plan);
    return result;
}

// Runs and destroys the compiled plan.
static void run(fftx_compiled* once, fftx_array input, fftx_array output) {
    OK(fftx_run(once, &input, 1, &output, 1));
    fftx_compiled_destroy(once);
}

static fftx_array reals(const double* values, fftx_box domain) {
    return fftx_dense(values, FFTX_DOUBLE, domain);
}

static void layouts(void) {
    // Column-major with ghost cells, to a half spectrum on the first axis.
    double ghosted[7][8], re[4][5], im[4][5];
    EACH(j, 7)
        EACH(i, 8) ghosted[j][i] = i % 7 && j % 6 ? field[i - 1][j - 1] : NAN;
    const fftx_array input = {
        .data = ghosted, .element_type = FFTX_DOUBLE, .domain = {2, {0, 0}, {7, 6}}, .strides = {1, 8}};
    fftx_box half;
    fftx_plan *plan, *single;
    OK(fftx_box_half_spectrum(&box, 0, &half));
    CHECK(fftx_box_size(&half) == 20);
    OK(fftx_plan_dft(FFTX_DOUBLE, FFTX_COMPLEX_DOUBLE, forward, &box, &half, &box, &plan));
    OK(fftx_plan_single(plan, &single));
    fftx_array split = fftx_dense(re, FFTX_COMPLEX_DOUBLE, half);
    split.imaginary = im;
    run(compiled(plan), input, split);
    EACH(k, 4)
        EACH(l, 5) CHECK(near(re[k][l] + I * im[k][l], dft(k, l)));

    float narrow[6][5];
    float complex spectrum[4][5];
    EACH(i, 6)
        EACH(j, 5) narrow[i][j] = (float)field[i][j];
    run(compiled(single), fftx_dense(narrow, FFTX_FLOAT, box),
        fftx_dense(spectrum, FFTX_COMPLEX_FLOAT, half));
    EACH(k, 4)
        EACH(l, 5) CHECK(cabs(spectrum[k][l] - dft(k, l)) < 1e-4);

    // In place, on a reversed axis.
    double values[8];
    EACH(j, 8) values[7 - j] = series[j];
    fftx_array reversed = reals(&values[7], line);
    reversed.strides[0] = -1;
    OK(fftx_plan_dft(FFTX_DOUBLE, FFTX_DOUBLE, (int[]){FFTX_DCT2}, &line, &line, &line, &plan));
    run(compiled(plan), reversed, reversed);
    EACH(k, 8) {
        double sum = 0;
        EACH(j, 8) sum += 2 * series[j] * cos(M_PI * (j + 0.5) * k / 8);
        CHECK(near(values[7 - k], sum));
    }
    int inverse;
    double factor;
    OK(fftx_kind_inverse(FFTX_DCT2, &inverse));
    OK(fftx_kind_round_trip(FFTX_DCT2, 8, &factor));
    CHECK(inverse == FFTX_DCT3 && factor == 16);
}

// The coordinate on the axis that `user` points to.
static int coordinate(void* user, const int64_t* point, double* value) {
    value[0] = (double)point[*(int*)user];
    return 0;
}

static void chains(void) {
    const fftx_box wide = {1, {-2}, {9}}, part = {1, {-1}, {8}}, fine = {1, {0}, {15}};
    const fftx_array symbol = reals(series, line);
    const int64_t stride[] = {3};
    fftx_plan *plans[5], *plan;
    OK(fftx_plan_kernel(FFTX_DOUBLE, fftx_from_array(&symbol), &line, 2, &plans[0]));
    OK(fftx_plan_zero_embed(FFTX_DOUBLE, &line, &wide, &plans[1]));
    OK(fftx_plan_kernel(FFTX_DOUBLE, fftx_from_callback(FFTX_DOUBLE, coordinate, &(int){0}), &wide, 1,
                        &plans[2]));
    OK(fftx_plan_extract(FFTX_DOUBLE, &wide, &part, &plans[3]));
    OK(fftx_plan_extract_strided(FFTX_DOUBLE, &part, &part, stride, &plans[4]));
    OK(fftx_plan_chain((const fftx_plan* const*)plans, 5, &plan));
    EACH(at, 5) fftx_plan_destroy(plans[at]);
    fftx_box kept;
    double y[16];
    OK(fftx_box_strided(&part, stride, &kept));
    OK(fftx_plan_check(plan, 1, FFTX_DOUBLE, FFTX_DOUBLE));
    run(compiled(plan), symbol, reals(y, kept));
    CHECK(near(y[0], 0) && near(y[1], 16) && near(y[2], 202.5) && near(y[3], 0));

    OK(fftx_plan_resample(FFTX_DOUBLE, &line, &fine, (double[]){1}, &plan));
    run(compiled(plan), symbol, reals(y, fine));
    EACH(j, 8) CHECK(near(y[2 * j], series[(j + 1) % 8]));
}

static void convolutions(void) {
    const int odd[] = {FFTX_ODD, FFTX_ODD}, none[] = {FFTX_NO_PARITY, FFTX_EVEN};
    double y[6][5], z[6][5], table[11][5];
    EACH(i, 11)
        EACH(j, 5) table[i][j] = (i - 5) * j;
    const fftx_array stencil = reals(table[0], (fftx_box){2, {-5, 0}, {5, 4}});
    const fftx_source offset = fftx_from_callback(FFTX_DOUBLE, coordinate, &(int){2});
    fftx_plan* plan;
    OK(fftx_plan_convolve(FFTX_DOUBLE, none, fftx_from_array(&stencil), &box, &box, &plan));
    run(compiled(plan), reals(field[0], box), reals(y[0], box));
    OK(fftx_plan_convolve_separable(FFTX_DOUBLE, odd, 2, offset, &box, &box, &plan));
    run(compiled(plan), reals(field[0], box), reals(z[0], box));
    EACH(k, 6)
        EACH(l, 5) {
            double even_sum = 0, odd_sum = 0;
            EACH(i, 6)
                EACH(j, 5) {
                    even_sum += field[i][j] * (k - i) * abs(l - j);
                    odd_sum += field[i][j] * 2 * (k - i) * (l - j);
                }
            CHECK(near(y[k][l], even_sum) && near(z[k][l], odd_sum));
        }
}

static void graphs(void) {
    const fftx_array stored = reals(field[0], box);
    const fftx_box row = {2, {1, 1}, {1, 5}};
    fftx_builder* builder;
    fftx_plan* plan;
    fftx_value x[2], w[6], y[2];
    OK(fftx_builder_create(2, &builder));
    OK(fftx_builder_input(builder, "f", FFTX_DOUBLE, &box, &x[0]));
    OK(fftx_plan_dft(FFTX_DOUBLE, FFTX_COMPLEX_DOUBLE, forward, &box, &box, &box, &plan));
    OK(fftx_builder_apply(builder, plan, x[0], &x[0]));
    fftx_plan_destroy(plan);
    OK(fftx_builder_table(builder, &box, fftx_from_array(&stored), &x[1]));
    OK(fftx_builder_scalar(builder, "s", FFTX_DOUBLE, &w[0]));
    OK(fftx_builder_axis_input(builder, "row", FFTX_DOUBLE, &box, 1, &w[1]));
    OK(fftx_builder_constant(builder, FFTX_COMPLEX_DOUBLE, 0, 2, &w[2]));
    OK(fftx_builder_coordinate(builder, &box, 0, &w[3]));
    OK(fftx_builder_axis_table(builder, &box, 1, fftx_from_callback(FFTX_DOUBLE, coordinate, &(int){0}),
                               &w[4]));
    OK(fftx_builder_wavenumber(builder, &box, &box, 0, &w[5]));
    OK(fftx_builder_function(builder, FFTX_SUBTRACT, &w[3], 2, &w[3]));
    OK(fftx_builder_function(builder, FFTX_COS, &w[5], 1, &w[5]));
    OK(fftx_builder_broadcast(builder, w[5], &box, &w[5]));
    const fftx_entry entries[] = {{0, 0, w[0]}, {0, 1, w[1]}, {1, 0, w[2]}, {1, 1, w[3]}};
    OK(fftx_builder_matrix(builder, entries, 4, x, 2, y, 2));
    OK(fftx_builder_output(builder, "a", y[0]));
    OK(fftx_builder_output(builder, "b", y[1]));
    OK(fftx_builder_output(builder, "c", w[5]));
    OK(fftx_builder_finish(builder, &plan));
    fftx_builder_destroy(builder);

    int count;
    fftx_port port;
    OK(fftx_plan_port_count(plan, FFTX_INPUT, &count));
    OK(fftx_plan_port(plan, FFTX_INPUT, 2, &port));
    CHECK(count == 3 && strcmp(port.name, "row") == 0 && port.domain.hi[0] == 1 && port.domain.hi[1] == 5);
    fftx_compiled* step = compiled(plan);
    OK(fftx_compiled_port_count(step, FFTX_OUTPUT, &count));
    OK(fftx_compiled_port(step, FFTX_OUTPUT, 1, &port));
    CHECK(count == 3 && port.element_type == FFTX_COMPLEX_DOUBLE);

    double complex a[6][5], b[6][5];
    double c[6][5];
    const fftx_array inputs[] = {stored, fftx_scalar(&(float){0.5}, FFTX_FLOAT), reals(series, row)};
    fftx_array outputs[] = {fftx_dense(b, FFTX_COMPLEX_DOUBLE, box), fftx_dense(a, FFTX_COMPLEX_DOUBLE, box),
                            reals(c[0], box)};
    outputs[0].name = "b";
    outputs[1].name = "a";
    OK(fftx_run(step, inputs, 3, outputs, 3));
    fftx_compiled_destroy(step);
    EACH(k, 6)
        EACH(l, 5) {
            CHECK(near(a[k][l], 0.5 * dft(k, l) + series[l] * field[k][l]));
            CHECK(near(b[k][l], 2 * I * dft(k, l) + (k - l) * field[k][l]) &&
                  near(c[k][l], cos(M_PI * k / 3)));
        }
}

static int to_file(void* file, const char* bytes, size_t size) {
    return fwrite(bytes, 1, size, file) != size;
}

// Checks and destroys a plan that multiplies by the series.
static void check_squares(fftx_compiled* once) {
    double y[8];
    OK(fftx_compiled_check(once, 1, FFTX_DOUBLE, FFTX_DOUBLE));
    run(once, reals(series, line), reals(y, line));
    EACH(j, 8) CHECK(near(y[j], series[j] * series[j]));
}

static void files(void) {
    const fftx_array symbol = reals(series, line);
    fftx_plan *plan, *other;
    fftx_compiled *found, *again;
    OK(fftx_plan_kernel(FFTX_DOUBLE, fftx_from_array(&symbol), &line, 1, &plan));
    char* text;
    size_t size;
    FILE* stream = open_memstream(&text, &size);
    OK(fftx_write_spl(plan, to_file, stream, "squares"));
    fclose(stream);
    OK(fftx_read_spl(text, size, &other));
    free(text);
    check_squares(compiled(other));

    OK(fftx_export_spl(plan, NULL, NULL, "squares"));
    OK(fftx_import_spl(context, "squares", &found));
    CHECK(fftx_forget_spl("squares") && !fftx_forget_spl("squares"));
    OK(fftx_recompile(found, plan, &again));
    check_squares(found);
    check_squares(again);

    char folder[] = "files.XXXXXX", path[100];
    CHECK(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/squares.spl", folder);
    OK(fftx_save_spl(plan, path, "squares"));
    OK(fftx_load_spl(path, &other));
    check_squares(compiled(other));
    OK(fftx_codegen(context, plan, "squares", &(fftx_code_options){.vector_bits = 128}, folder));
    snprintf(path, sizeof path, "cd %s && cc -shared -fPIC squares.c -o squares.so", folder);
    CHECK(system(path) == 0);
    snprintf(path, sizeof path, "%s/squares.so", folder);
    OK(fftx_import_library(context, path, "squares", &found));
    check_squares(found);
    snprintf(path, sizeof path, "rm -r %s", folder);
    CHECK(system(path) == 0);

    fftx_context* portable;
    fftx_counts counts;
    OK(fftx_context_copy(context, &portable));
    OK(fftx_context_set_route(portable, "c"));
    OK(fftx_context_set_device(portable, "cpu"));
    OK(fftx_context_set_random_costs(portable, 1, 2));
    OK(fftx_plan_copy(plan, &other));
    fftx_plan_destroy(plan);
    OK(fftx_explain(portable, other, &text));
    CHECK(strstr(text, "== SPL"));
    fftx_string_destroy(text);
    OK(fftx_compile(portable, other, &found));
    fftx_plan_destroy(other);
    fftx_context_destroy(portable);
    OK(fftx_compiled_backend(found, &text));
    OK(fftx_compiled_counts(found, &counts));
    CHECK(strcmp(text, "CPU, c route") == 0 && counts.passes == 1 && counts.threads == 1);
    fftx_string_destroy(text);
    OK(fftx_compiled_copy(found, &again));
    fftx_compiled_destroy(found);
    check_squares(again);
}

static const fftx_box grid = {3, {-1, 1, 0}, {2, 9, 2}};

static void* solve(void* shared) {
    double rho[4][9][3] = {{{1}}}, phi[6][9][3] = {{{0}}};
    const fftx_array from = reals(rho[0][0], grid),
                     to = reals(phi[0][0], (fftx_box){3, {-2, 1, 0}, {3, 9, 2}});
    fftx_poisson* copy;
    OK(fftx_poisson_copy(shared, &copy));
    EACH(run, 50) OK(fftx_poisson_solve(run % 2 ? shared : copy, &from, &to));
    CHECK(near(phi[4][8][0], 1.0 / 5) && phi[5][8][0] == 0);
    fftx_poisson_destroy(copy);
    return NULL;
}

static void poisson_on_threads(void) {
    fftx_poisson_settings* settings;
    fftx_poisson* solver;
    OK(fftx_poisson_settings_create(&settings));
    OK(fftx_poisson_settings_set_spacing(settings, (double[]){1, 0.5, 2}));
    OK(fftx_poisson_settings_set_green(settings, "point"));
    OK(fftx_poisson_settings_set_units(settings, "gaussian"));
    OK(fftx_poisson_create(context, &grid, settings, &solver));
    fftx_poisson_settings_destroy(settings);
    pthread_t threads[4];
    EACH(at, 4) CHECK(pthread_create(&threads[at], NULL, solve, solver) == 0);
    EACH(at, 4) CHECK(pthread_join(threads[at], NULL) == 0);

    char *green, *backend;
    int count;
    OK(fftx_poisson_green(solver, &green));
    OK(fftx_poisson_backend(solver, &backend));
    OK(fftx_poisson_threads(solver, &count));
    CHECK(strcmp(green, "point") == 0 && strstr(backend, "CPU") && count <= 2);
    fftx_string_destroy(green);
    fftx_string_destroy(backend);
    fftx_poisson_destroy(solver);
}

int main(void) {
    CHECK(strchr(fftx_version(), '.'));
    EACH(i, 6)
        EACH(j, 5) field[i][j] = sin(1 + i * i + 3 * j);
    OK(fftx_context_create(&context));
    OK(fftx_context_set_threads(context, 2));
    layouts();
    chains();
    convolutions();
    graphs();
    files();
    poisson_on_threads();
    fftx_context_destroy(context);
    return 0;
}
