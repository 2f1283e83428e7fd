// Each mistake throws an error that names its cause, and a callback's exception arrives as itself.
#include <cmath>
#include <complex>
#include <cstdio>
#include <fftx.hpp>
#include <fstream>
#include <functional>
#include <sstream>
#include <thread>

using namespace fftx;
using cplx = std::complex<double>;

static int failures = 0;

static void refused(fftx_status status, const std::string& cause, const std::function<void()>& mistake) {
    std::string got = "no error";
    try {
        mistake();
    } catch (const fftx::error& error) {
        got = error.what();
        if (error.status() == status && got.find(cause) != std::string::npos) return;
    }
    std::printf("wanted status %d and \"%s\", but got: %s\n", status, cause.c_str(), got.c_str());
    failures++;
}

static void invalid(const std::string& cause, const std::function<void()>& mistake) {
    refused(FFTX_ERROR_INVALID, cause, mistake);
}

// It is no std::exception.
struct own_exception {
    int number;
};

static void rethrown(const std::function<void()>& body) {
    try {
        body();
    } catch (const own_exception& thrown) {
        if (thrown.number == 42) return;
    }
    std::printf("a callback's exception is lost\n");
    failures++;
}

struct throwing_buffer : std::streambuf {
    int overflow(int) override { throw own_exception{42}; }
};

static const context_t context;
static const box_t<2> box({0, 0}, {3, 4}), small({0, 0}, {3, 3});
static const auto plan = plan_dft<2, double, cplx>({DFT, DFT}, box, box, box);
static const array_t<2, double> x(box);
static const array_t<2, cplx> y(box);

static void specifications() {
    refused(FFTX_ERROR_BOX, "(0,0)..=(3,4) is not inside", [] {
        plan_dft<2, cplx, cplx>({DFT, DFT}, box, box, small);
    });
    refused(FFTX_ERROR_BOX, "is empty", [] { ZeroEmbedBox<2, double>(box.grown(-2), box); });
    refused(FFTX_ERROR_BOX, "the next one takes", [] { chain(plan, ZeroEmbedBox<2, cplx>(small, box)); });
    refused(FFTX_ERROR_BOX, "symbol array covers (0,0)..=(3,4)", [] { kernel<2, cplx>(x, box.grown(1)); });
    refused(FFTX_ERROR_BOX, "covers (0,0)..=(3,4)", [] { x.subArray(box.grown(1)); });
    refused(FFTX_ERROR_MEMORY, "of memory", [] {
        kernel<2, double>([](const point_t<2>&) { return 1; }, box_t<2>::from_extents({1 << 21, 1 << 21}));
    });
    invalid("0 is no kind of transform", [] { plan_dft<2, cplx, cplx>({DFT, 0}, box, box, box); });
    invalid("real values to real values", [] { plan_dft<2, double, double>({DFT, DFT}, box, box, box); });
    invalid("the symbol is NaN at (0,0)",
            [] { kernel<2, double>([](const point_t<2>&) { return NAN; }, box); });
    invalid("a stride is -1", [] { ExtractBox<2, double>(box, box, {1, -1}); });
    invalid("no axis 2", [] { half_spectrum(box, 2); });
    invalid("is empty", [] { chain(plan, plan_t<2, cplx, cplx>()); });
    invalid("\"sse\" is not a route", [] { context.with_route("sse"); });
    invalid("the number of threads is 0", [] { compile(context.with_threads(0), plan); });
    invalid("no system of units is named \"cgs\"", [] {
        poisson_t(context, {}, {{1, 1, 1}, "auto", "cgs"});
    });
    invalid("the spacing on axis 1", [] { poisson_t(context, {}, {{1, 0, 1}, "auto", "plain"}); });

    context_t gpu;
    context_cuda(gpu, 4000);
    refused(FFTX_ERROR_UNAVAILABLE, "", [&] { compile(gpu, plan); });
}

static void calls() {
    const auto f = compile(context, plan);
    const array_t<2, double>* const none = nullptr;
    refused(FFTX_ERROR_BOX, "output array covers (0,0)..=(3,3), but the plan writes (0,0)..=(3,4)",
            [&] { f(x, array_t<2, cplx>(small)); });
    invalid("input array has a null pointer", [&] { f(array_t<2, double>(nullptr, box), y); });
    invalid("null pointer as its imaginary part",
            [&] { f(x, split_array_t<2, double>(x.m_data, nullptr, box)); });
    invalid("the list of inputs is a null pointer", [&] { f(none, &y, 1); });
    invalid("overlap",
            [&] { f(array_t<2, double>(reinterpret_cast<double*>(y.m_data.local()) + 1, box), y); });
    invalid("compiled for the CPU", [&] { f.run_on_device(x, y); });
    invalid("is empty", [] { compiled_t<2, double, cplx>()(x, y); });

    const compiled_graph_t& graph = f;
    invalid("holds f32, but the plan reads f64", [&] { graph({array_t<2, float>(box)}, {y}); });
    invalid("input array has 1 axes", [&] { graph({array_t<1, double>(box_t<1>({0}, {19}))}, {y}); });
    invalid("there is no input named \"rho\"", [&] { graph({{"rho", x}}, {y}); });
    invalid("the call has 2 inputs", [&] { graph({x, x}, {y}); });

    const box_t<3> grid({0, 0, 0}, {2, 2, 2});
    const array_t<3, double> rho(grid), phi(grid.grown(-1));
    refused(FFTX_ERROR_BOX, "covers (1,1,1)..=(1,1,1)", [&] { poisson_t(context, grid).solve(rho, phi); });
    invalid("compiled for the CPU", [&] { poisson_t(context, grid).solve_on_device(rho, rho); });
}

static void graphs() {
    graph_builder_t<2> builder, other;
    const auto a = builder.input<double>("a", box), b = builder.input<cplx>("b", small);
    invalid("differ on axis 1", [&] { a + b; });
    invalid("takes a real value", [&] { sqrt(b); });
    invalid("another graph", [&] { a* other.input<double>("a", box); });
    invalid("two inputs are named \"a\"", [&] { builder.scalar<double>("a"); });
    invalid("has an entry at (1,0)", [&] { builder.matrix(1, {{1, 0, a}}, {a}); });
    invalid("no output", [&] { builder.finish(); });

    builder.output("twice", a + a);
    const auto f = compile(context, builder.finish());
    invalid("\"a\" is given twice", [&] { f({{"a", x}, {"a", x}}, {array_t<2, double>(box)}); });
    invalid("a plan from one real to one real array", [&] { plan_t<2, double, double>(builder.finish()); });
}

static void files() {
    std::stringstream stream;
    export_spl(context, plan, stream, "forward");
    invalid("nowhere", [] { import_spl<2, double, cplx>("nowhere"); });
    invalid("array of 3 axes", [] { import_spl<3, double, cplx>("forward"); });
    invalid("one complex to one complex", [] { import_spl<2, cplx, cplx>("forward"); });
    invalid("in Single precision", [] { import_spl<2, float, std::complex<float>>("forward"); });
    invalid("null pointer", [] { import_spl_graph(static_cast<const char*>(nullptr)); });
    refused(FFTX_ERROR_IO, "no/such.spl", [] { load_spl("no/such.spl"); });
    std::ofstream closed;
    refused(FFTX_ERROR_IO, "cannot be written", [&] { export_spl(context, plan, closed, "lost"); });
    invalid("lost", [] { import_spl_graph("lost"); });
}

static void callbacks() {
    const auto late = [](const point_t<2>& p) {
        return p == point_t<2>({2, 1}) ? throw own_exception{42} : 1.0;
    };
    rethrown([&] { kernel<2, cplx>(late, box); });
    rethrown([&] { convolve<2, double>(late, box, box); });
    rethrown([&] {
        convolve_separable<2, double>(
            1, [](int, int, int) -> double { throw own_exception{42}; }, box, box);
    });
    rethrown([&] { graph_builder_t<2>().table(box, late); });
    rethrown([&] { kernel<2, cplx>([&](const point_t<2>&) { return kernel<2, cplx>(late, box), 1; }, box); });

    throwing_buffer buffer;
    std::ostream stream(&buffer);
    stream.exceptions(std::ios::badbit);
    rethrown([&] { write_spl(plan, stream, "forward"); });
}

int main() {
    specifications();
    calls();
    graphs();
    files();
    std::thread(callbacks).join();
    return failures == 0 ? 0 : 1;
}
