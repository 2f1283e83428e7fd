// Every kind of plan and of array, against direct sums.
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <fftx.hpp>
#include <sstream>
#include <thread>
#include <vector>

#define CHECK(condition) ((condition) ? void() : (std::printf("line %d fails\n", __LINE__), std::exit(1)))

using namespace fftx;
using cplx = std::complex<double>;

static const double pi = std::acos(-1.0);
static const context_t context = context_t().with_threads(2);

template <int D>
static double wave(const point_t<D>& p) {
    double phase = 1;
    for (int axis = 0; axis < D; axis++) phase = 1.7 * phase + p[axis] * (p[axis] + 0.3);
    return std::sin(phase);
}

template <int D>
static cplx complex_wave(const point_t<D>& p) {
    return {wave(p), wave(p * 2)};
}

template <class T, int D, class Function>
static array_t<D, T> sampled(const box_t<D>& box, Function function) {
    array_t<D, T> array(box);
    forall([&](T& value, const point_t<D>& p) { value = T(function(p)); }, array);
    return array;
}

template <int D, class T, class Function>
static bool equals(const array_t<D, T>& array, Function wanted, double tolerance = 1e-11) {
    bool all = array.m_domain.size() > 0;
    forall([&](T& value, const point_t<D>& p) { all &= std::abs(cplx(value) - cplx(wanted(p))) < tolerance; },
           array);
    return all;
}

template <int D, class In, class Out>
static array_t<D, Out> result(const plan_t<D, In, Out>& plan, const array_t<D, In>& input) {
    array_t<D, Out> output(plan.output_box());
    compile(context, plan)(input, output);
    return output;
}

// The function k -> sum of weight(k, j) * x(j).
template <int D, class T, class Weight>
static auto sum(const array_t<D, T>& x, Weight weight) {
    return [=](const point_t<D>& k) {
        cplx total;
        forall([&](T& value, const point_t<D>& j) { total += cplx(value) * weight(k, j); }, x);
        return total;
    };
}

template <int D, class T>
static auto dft(const array_t<D, T>& x, const box_t<D>& whole) {
    return sum(x, [=](const point_t<D>& k, const point_t<D>& j) {
        double turns = 0;
        for (int a = 0; a < D; a++)
            turns += double(k[a] - whole.lo[a]) * (j[a] - whole.lo[a]) / whole.extents()[a];
        return std::polar(1.0, -2 * pi * turns);
    });
}

static void geometry() {
    const box_t<3> box({-1, 5, 2}, {0, 7, 5});
    CHECK(box.size() == 24 && normalization(box) == 24 && box.extents() == point_t<3>({2, 3, 4}));
    CHECK(positionInBox({0, 6, 3}, box) == 17 && pointFromPositionBox(17, box) == point_t<3>({0, 6, 3}));
    CHECK(isInBox(box.hi, box) && !isInBox(box.grown(1).hi, box) && box.grown(-1).size() == 0);
    CHECK(half_spectrum(box).hi == point_t<3>({0, 7, 4}) &&
          half_spectrum(box, 1).hi == point_t<3>({0, 6, 5}));
    CHECK(strided(box, {1, 2, 3}) == box_t<3>({-1, 5, 2}, {0, 6, 3}));
    std::ostringstream text;
    text << box;
    CHECK(text.str() == "(-1,5,2)..=(0,7,5)");

    // A part keeps the memory of its array alive.
    const auto part = sampled<double>(box, wave<3>).subArray({{0, 6, 3}, {0, 7, 4}});
    CHECK(equals(part, wave<3>));
    forall([](double& a, double& b, const point_t<3>&) { CHECK(a == b); }, part,
           sampled<double>(box, wave<3>));
}

static double entry(kind_t kind, int k, int j, int n) {
    const double m = n / 2, first = j == 0 ? 1 : 2, last = j == n - 1 ? 1 : 2;
    switch (kind) {
        case DCT1: return first * last / 2 * std::cos(pi * j * k / (n - 1));
        case DCT2: return 2 * std::cos(pi * (j + 0.5) * k / n);
        case DCT3: return first * std::cos(pi * j * (k + 0.5) / n);
        case DCT4: return 2 * std::cos(pi * (j + 0.5) * (k + 0.5) / n);
        case DST1: return 2 * std::sin(pi * (j + 1) * (k + 1) / (n + 1));
        case DST2: return 2 * std::sin(pi * (j + 0.5) * (k + 1) / n);
        case DST3: return last * std::sin(pi * (j + 1) * (k + 0.5) / n);
        case DST4: return 2 * std::sin(pi * (j + 0.5) * (k + 0.5) / n);
        case HARTLEY: return std::cos(2 * pi * j * k / n) + std::sin(2 * pi * j * k / n);
        case WALSH: return __builtin_parity(j & k) ? -1 : 1;
        case MDCT: return std::cos(pi * (j + 0.5 + m / 2) * (k + 0.5) / m);
        case IMDCT: return entry(MDCT, j, k, n);
        default: return j == k;
    }
}

static void kinds() {
    const box_t<1> whole({0}, {7}), half({0}, {3});
    for (kind_t kind :
         {DCT1, DCT2, DCT3, DCT4, DST1, DST2, DST3, DST4, HARTLEY, WALSH, MDCT, IMDCT, IDENTITY}) {
        const auto x = sampled<double>(kind == IMDCT ? half : whole, wave<1>);
        const auto plan = plan_dft<1, double, double>({kind}, x.m_domain, kind == MDCT ? half : whole, whole);
        CHECK(equals(result(plan, x), sum(x, [=](auto k, auto j) { return entry(kind, k[0], j[0], 8); })));
    }
    CHECK(inverse_kind(DCT2) == DCT3 && round_trip(DST1, 7) == 16);
}

static void transforms() {
    const box_t<4> whole({-1, 0, 3, 0}, {1, 1, 6, 4}), from({0, 0, 3, 1}, {1, 1, 5, 4}),
        to({-1, 1, 4, 0}, whole.hi);
    const auto x = sampled<cplx>(from, complex_wave<4>);
    CHECK(equals(result(plan_dft<4, cplx, cplx>({DFT, DFT, DFT, DFT}, from, to, whole), x), dft(x, whole)));

    const box_t<2> box({1, 1}, {6, 5});
    const auto real = sampled<double>(box, wave<2>);
    for (int axis : {0, 1}) {
        const box_t<2> half = half_spectrum(box, axis);
        const auto spectrum = result(plan_dft<2, double, cplx>({DFT, DFT}, box, half, box), real);
        CHECK(equals(spectrum, dft(real, box)));
        CHECK(equals(result(plan_dft<2, cplx, double>({IDFT, IDFT}, half, box, box), spectrum),
                     [&](auto p) { return 30 * real[p]; }));
    }
}

static void single_precision() {
    using cfloat = std::complex<float>;
    const box_t<2> box({0, 0}, {5, 6});
    const auto x = sampled<float>(box, wave<2>);
    const auto plan = chain(plan_dft<2, float, cfloat>({DFT, DFT}, box, box, box),
                            kernel<2, cfloat>([](const point_t<2>&) { return cfloat(0, 1); }, box, 2));
    CHECK(equals(
        result(plan, x), [&](auto k) { return dft(x, box)(k) * cplx(0, 0.5); }, 1e-4));
    CHECK(
        equals(result(plan_dft<2, double, cplx>({DFT, DFT}, box, box, box).single(), x), dft(x, box), 1e-4));
}

static void boxes_and_symbols() {
    const box_t<2> inner({1, 2}, {3, 5}), outer({0, 0}, {5, 6}), part({1, 1}, {5, 6});
    const auto x = sampled<cplx>(inner, complex_wave<2>);
    std::vector<float> memory(outer.grown(1).size());
    const array_t<2, float> symbol(memory.data(), outer.grown(1), column_major(outer.grown(1)));
    forall([](float& value, const point_t<2>& p) { value = float(wave(p)); }, symbol);
    int calls = 0;
    const auto plan = chain(ZeroEmbedBox<2, cplx>(inner, outer), kernel<2, cplx>(symbol, outer, 4),
                            kernel<2, cplx>([&](const point_t<2>& p) { return calls++, p[0]; }, outer),
                            ExtractBox<2, cplx>(outer, part), ExtractBox<2, cplx>(part, part, {2, 3}));
    CHECK(calls == 42 && plan.input_box() == inner && plan.output_box() == box_t<2>({1, 1}, {3, 2}));
    CHECK(equals(result(plan, x), [&](const point_t<2>& kept) {
        const point_t<2> p{2 * kept[0] - 1, 3 * kept[1] - 2};
        return isInBox(p, inner) ? x[p] * (symbol[p] / 4.0 * p[0]) : 0;
    }));

    const auto smooth = [](double turns) { return std::cos(2 * pi * turns) + std::sin(4 * pi * turns); };
    const auto coarse = sampled<double>(box_t<1>({0}, {5}), [&](auto p) { return smooth(p[0] / 6.0); });
    CHECK(equals(result(resample<1, double>(coarse.m_domain, {{0}, {9}}, {0.25}), coarse),
                 [&](auto p) { return smooth(p[0] / 10.0 + 0.25 / 6); }));
}

static void convolutions() {
    const box_t<2> from({0, -2}, {4, 3}), to({2, 0}, {8, 4});
    const auto x = sampled<double>(from, wave<2>);
    const auto z = sampled<cplx>(from, complex_wave<2>);
    const auto stencil = [](const point_t<2>& d) { return d[1] / (1.0 + d[0] * d[0]) + std::sin(d[1]); };
    const auto weight = [&](auto i, auto j) { return stencil(i - j); };
    const parities_t<2> parities{parity_t::even, parity_t::odd};
    const auto octant = [&](const point_t<2>& d) { return CHECK(d[0] >= 0 && d[1] > 0), stencil(d); };
    CHECK(equals(result(convolve<2, cplx>(octant, from, to, parities), z), sum(z, weight)));

    const auto table = sampled<cplx>(box_t<2>({-2, -3}, {8, 6}), complex_wave<2>);
    CHECK(equals(result(convolve<2, cplx>(table, from, to), z),
                 sum(z, [&](auto i, auto j) { return table[i - j]; })));

    const auto factor = [](int axis, int term, int d) {
        return axis == 0 ? (term == 0 ? 1 / (1.0 + d * d) : 1) : (term == 0 ? d : std::sin(d));
    };
    CHECK(equals(result(convolve_separable<2, double>(2, factor, from, to, parities), x), sum(x, weight)));
}

static void layouts() {
    const box_t<2> box({0, 0}, {3, 5}), padded = box.grown(1);
    const auto x = sampled<cplx>(box, complex_wave<2>);
    const auto wanted = dft(x, box);
    const auto f = compile(context, plan_dft<2, cplx, cplx>({DFT, DFT}, box, box, box));

    // Column-major, with ghost cells that are neither read nor written, and then in place.
    std::vector<cplx> memory(padded.size(), NAN);
    const array_t<2, cplx> ghosted(memory.data(), padded, column_major(padded));
    f(x, ghosted);
    CHECK(equals(ghosted.subArray(box), wanted) && std::isnan(ghosted[{-1, 2}].real()));
    forall([](cplx& from, cplx& to, const point_t<2>&) { to = from; }, x, ghosted);
    f(ghosted, ghosted);
    CHECK(equals(ghosted.subArray(box), wanted));

    // Constant memory, to reversed axes with gaps.
    const array_t<2, cplx> reversed(&memory.back(), box, {-12, -2});
    f(array_t<2, const cplx>(x.m_data.local(), box), reversed);
    CHECK(equals(reversed, wanted));

    const array_t<2, double> re(box), im(box);
    f(x, split_array_t<2, double>(re.m_data, im.m_data, box));
    CHECK(equals(re, [&](auto k) { return wanted(k).real(); }) &&
          equals(im, [&](auto k) { return wanted(k).imag(); }));

    const array_t<2, cplx> inputs[] = {array_t<2, cplx>(box), x},
                           outputs[] = {reversed, array_t<2, cplx>(box)};
    f(inputs, outputs, 2);
    CHECK(equals(outputs[0], [](auto) { return 0.0; }) && equals(outputs[1], wanted));

    // A real transform in place, with padded rows.
    const array_t<2, cplx> spectrum(half_spectrum(box));
    const array_t<2, double> real(reinterpret_cast<double*>(spectrum.m_data.local()), box, {8, 1});
    forall([](double& value, const point_t<2>& p) { value = wave(p); }, real);
    compile(context, plan_dft<2, double, cplx>({DFT, DFT}, box, spectrum.m_domain, box))(real, spectrum);
    CHECK(equals(spectrum, dft(sampled<double>(box, wave<2>), box)));
}

static void contexts_and_threads() {
    const box_t<2> box({0, 0}, {11, 9});
    const auto x = sampled<cplx>(box, complex_wave<2>);
    const auto scaled = [&](double divisor) {
        return chain(plan_dft<2, cplx, cplx>({DFT, DFT}, box, box, box),
                     kernel<2, cplx>(wave<2>, box, divisor));
    };
    compiled_t<2, cplx, cplx> shared;
    CHECK(!shared);
    shared = compile(context.with_device("cpu").with_route("c").with_random_costs(1, 4), scaled(1));
    CHECK(shared.backend() == "CPU, c route" && shared.counts().flops > 0 && shared.counts().threads >= 1);
    CHECK(explain(context, scaled(1)).find("== SPL") != std::string::npos);

    std::vector<std::thread> threads;
    for (int number = 1; number <= 4; number++)
        threads.emplace_back([&, number] {
            const auto own = shared.recompile(scaled(number));
            const array_t<2, cplx> y(box), z(box);
            for (int run = 0; run < 50; run++) shared(x, y), own(x, z);
            CHECK(equals(y, [&](auto k) { return dft(x, box)(k) * wave(k); }));
            CHECK(equals(z, [&](auto k) { return y[k] / double(number); }));
        });
    for (std::thread& thread : threads) thread.join();
}

int main() {
    geometry();
    kinds();
    transforms();
    single_precision();
    boxes_and_symbols();
    convolutions();
    layouts();
    contexts_and_threads();
}
