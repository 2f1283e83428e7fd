// A user's program with two exported plans.
#include "solve.h"
#include "spectrum.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cassert>
#include <cmath>
#include <cstring>
#include <vector>

static void spectrum() {
    static_assert(SPL_spectrum_COLUMN_MAJOR && SPL_spectrum_RANK == 2, "");
    const long lo[] = SPL_spectrum_INPUT0_LO, hi[] = SPL_spectrum_OUTPUT0_HI;
    assert(lo[0] == -1 && hi[1] == 2);

    spl_spectrum_plan* plan;
    assert(spl_spectrum_init(nullptr, 1) == SPL_NULL);
    assert(spl_spectrum_init(&plan, -1) == SPL_THREADS && !plan);
    spl_spectrum_destroy(plan);
    assert(spl_spectrum_init(&plan, 0) == SPL_OK);

    // The sign alternates along the first axis, which is the contiguous one.
    float x[SPL_spectrum_INPUT0_REALS] = {1, -1, 1, -1, 1, -1}, y[SPL_spectrum_OUTPUT0_REALS + 6];
    assert(spl_spectrum_run(plan, x, y) == SPL_OK);
    for (int at = 0; at < SPL_spectrum_OUTPUT0_REALS; at++)
        assert(std::abs(y[at] - (at == 2 ? 6 : 0)) < 1e-6);

    assert(spl_spectrum_run(nullptr, x, y) == SPL_NULL && spl_spectrum_run(plan, x, nullptr) == SPL_NULL);
    assert(spl_spectrum_run(plan, y + 11, y) == SPL_OVERLAP &&
           spl_spectrum_run(plan, y, y + 5) == SPL_OVERLAP);
    assert(spl_spectrum_run(plan, y, y + 6) == SPL_OK);
    const void* const odd = reinterpret_cast<char*>(x) + 1;
    void* const output = y;
    assert(spl_spectrum_apply(plan, &odd, &output) == SPL_ALIGNMENT);
    assert(std::strstr(spl_spectrum_message(SPL_OVERLAP), "overlaps"));
    assert(std::strstr(spl_spectrum_describe(), "\"layout\":\"column_major\""));
    spl_spectrum_destroy(plan);
}

static void solve() {
    spl_solve_plan *first, *second;
    assert(spl_solve_init(&first, 2) == SPL_OK && spl_solve_init(&second, 3) == SPL_OK);
    std::vector<double> rho(SPL_solve_INPUT0_REALS), phi(SPL_solve_OUTPUT0_REALS), again(phi);
    rho[0] = 1;
    assert(spl_solve_run(first, rho.data(), phi.data()) == SPL_OK && std::abs(phi[1] - 0.5) < 1e-14);
    spl_solve_destroy(first);

    if (fork() == 0) {
        alarm(60);
        _exit(spl_solve_run(second, rho.data(), again.data()) != SPL_OK || again != phi);
    }
    int status;
    assert(wait(&status) > 0 && status == 0);
    spl_solve_destroy(second);
}

int main() {
    spectrum();
    solve();
}
