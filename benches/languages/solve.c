// Prints the least time, in seconds, of an N³ Poisson solve through the C ABI.
#define _POSIX_C_SOURCE 199309L

#include <fftx.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void check(fftx_status status) {
    if (status == FFTX_OK) return;
    fprintf(stderr, "%s\n", fftx_last_error());
    exit(1);
}

int main(int argc, char** argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s N THREADS\n", argv[0]);
        return 2;
    }
    const int n = atoi(argv[1]);
    const fftx_box grid = {3, {1, 1, 1}, {n, n, n}};
    fftx_context* context;
    fftx_poisson_settings* settings;
    fftx_poisson* solver;
    check(fftx_context_create(&context));
    check(fftx_context_set_threads(context, atoi(argv[2])));
    check(fftx_poisson_settings_create(&settings));
    check(fftx_poisson_create(context, &grid, settings, &solver));

    const size_t points = (size_t)fftx_box_size(&grid);
    double *density = calloc(points, sizeof(double)), *potential = calloc(points, sizeof(double));
    for (size_t at = 0; density && at < points; at++) density[at] = 1;
    const fftx_array rho = fftx_dense(density, FFTX_DOUBLE, grid),
                     phi = fftx_dense(potential, FFTX_DOUBLE, grid);

    double least = 1e30;
    const double end = now() + 0.1;
    for (int runs = 0; runs < 5 || now() < end; runs++) {
        const double start = now();
        check(fftx_poisson_solve(solver, &rho, &phi));
        const double time = now() - start;
        if (time < least) least = time;
    }
    printf("%.6e\n", least);

    free(density);
    free(potential);
    fftx_poisson_destroy(solver);
    fftx_poisson_settings_destroy(settings);
    fftx_context_destroy(context);
    return 0;
}
