// The graph builder, plan files and the Poisson solver, against closed forms.
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <fftx.hpp>
#include <fstream>
#include <sstream>
#include <vector>

#define CHECK(condition) ((condition) ? void() : (std::printf("line %d fails\n", __LINE__), std::exit(1)))

using namespace fftx;
using cplx = std::complex<double>;

static const double pi = std::acos(-1.0);
static const context_t context;
static const box_t<2> box({1, -2}, {6, 5});

template <class T, class Function>
static array_t<2, T> sampled(const box_t<2>& domain, Function function) {
    array_t<2, T> array(domain);
    forall([&](T& value, const point_t<2>& p) { value = T(function(p[0], p[1])); }, array);
    return array;
}

template <class T, class Function>
static bool equals(const array_t<2, T>& array, Function wanted, double tolerance = 1e-12) {
    bool all = true;
    forall([&](T& value,
               const point_t<2>& p) { all &= std::abs(cplx(value) - cplx(wanted(p[0], p[1]))) < tolerance; },
           array);
    return all;
}

static void derivative() {
    const box_t<2> half = half_spectrum(box);
    graph_builder_t<2> builder;
    const auto spectrum =
        builder.input<double>("f", box).apply(plan_dft<2, double, cplx>({DFT, DFT}, box, half, box));
    auto slope = spectrum * builder.wavenumber(half, box, 1) * cplx(0, 1);
    slope *= builder.scalar<double>("scale") / normalization(box);
    builder.output("slope", slope.apply(plan_dft<2, cplx, double>({IDFT, IDFT}, half, box, box)));
    const graph_t graph = builder.finish();

    const auto f = [](int x, int y) { return x * std::sin(pi * y / 4); };
    const auto wanted = [](int x, int y) { return 3 * x * pi / 4 * std::cos(pi * y / 4); };
    const compiled_graph_t derive = compile(context, graph);
    const array_t<2, double> named(box), listed(box);
    derive({{"scale", 3}, {"f", sampled<double>(box, f)}}, {{"slope", named}});
    const auto input = sampled<double>(box, f);
    derive(std::vector<input_t>{input, 3.0}, std::vector<output_t>{listed});
    CHECK(equals(named, wanted) && equals(listed, wanted));

    // A list keeps its arrays and its names.
    std::vector<input_t> kept;
    kept.emplace_back(std::string("scale"), 6);
    kept.emplace_back(std::string("f"), sampled<double>(box, f));
    derive(kept, {{std::string("slope"), listed}});
    CHECK(equals(listed, [&](int x, int y) { return 2 * wanted(x, y); }));

    const array_t<2, float> narrow(box);
    compile(context, graph.single())({sampled<float>(box, f), 3.0}, {narrow});
    CHECK(equals(narrow, wanted, 1e-4));

    const std::vector<port_t> inputs = derive.inputs();
    CHECK(inputs.size() == 2 && inputs[1].name == std::string("scale") && inputs[0].domain.lo[1] == -2);
    CHECK(graph.single().outputs().at(0).element_type == FFTX_FLOAT);
}

static void functions() {
    graph_builder_t<2> builder;
    const auto x = builder.coordinate(box, 0), y = builder.axis_input<double>("y", box, 1);
    const auto z = builder.table(box, [](const point_t<2>& p) { return cplx(p[0], p[1]); });
    const auto square = builder.axis_table(box, 1, [](int at) { return at * at; });
    const double ramp[] = {1, 2, 3, 4, 5, 6};
    const auto stored = builder.axis_table(box, 0, array_t<1, const double>(ramp, {{1}, {6}}));
    builder.output("a", sqrt(x) + log(stored) * sin(y) - cos(square) / 2 + if_positive(y, -x, 7));
    builder.output("b", exp(conj(z) / 8) * builder.scalar<cplx>("s") + to_complex(real(z) - 2 * imag(z)));
    const auto rows =
        builder.matrix(2, {{0, 1, x}, {0, 0, builder.constant(cplx(0, 1))}}, {z, y.broadcast(box)});
    builder.output("c", rows[0]);
    builder.output("d", rows[1] + builder.constant(1.5));

    const array_t<2, double> a(box);
    const array_t<2, cplx> b(box), c(box), d(box);
    const auto line = sampled<double>({{1, -2}, {1, 5}}, [](int, int at) { return at; });
    compile(context, builder.finish())({line, cplx(1, 2)}, {{"d", d}, {"c", c}, {"b", b}, {"a", a}});
    CHECK(equals(a, [](int i, int j) {
        return std::sqrt(i) + std::log(i) * std::sin(j) - std::cos(j * j) / 2 + (j > 0 ? -i : 7);
    }));
    CHECK(equals(b, [](int i, int j) { return std::exp(cplx(i, -j) / 8.0) * cplx(1, 2) + (i - 2.0 * j); }));
    CHECK(equals(c, [](int i, int j) { return cplx(i * j - j, i); }));
    CHECK(equals(d, [](int, int) { return 1.5; }));
}

static void files() {
    const auto plan = kernel<2, double>([](const point_t<2>& p) { return p[0] - p[1]; }, box);
    const auto ones = sampled<double>(box, [](int, int) { return 1; });
    const auto is_right = [&](const compiled_t<2, double, double>& f) {
        const array_t<2, double> y(box);
        f(ones, y);
        return equals(y, [](int i, int j) { return i - j; });
    };
    std::stringstream exported, written;
    export_spl(context.with_route("c"), plan, exported, "ramp");
    write_spl(plan, written, "ramp");
    CHECK(exported.str() == written.str());
    const auto imported = import_spl<2, double, double>("ramp");
    CHECK(is_right(imported) && imported.backend() == "CPU, c route");
    CHECK(is_right(compile(context, plan_t<2, double, double>(read_spl(written)))));
    CHECK(forget_spl("ramp") && !forget_spl("ramp"));

    char name[] = "files.XXXXXX";
    CHECK(mkdtemp(name) && setenv("FFTX_PATH", name, 1) == 0);
    const std::string folder = name;
    save_spl(plan, folder + "/ramp.spl", "ramp");
    CHECK(is_right(compile(context, plan_t<2, double, double>(load_spl(folder + "/ramp.spl")))));
    CHECK(is_right(import_spl<2, double, double>(context, "ramp")));

    codegen(context, plan, "offline", folder);
    CHECK(std::system(("cd " + folder + " && cc -shared -fPIC offline.c -o liboffline.so").c_str()) == 0);
    CHECK(is_right(
        compiled_t<2, double, double>(import_library(context, folder + "/liboffline.so", "offline"))));
    CHECK(std::system(("rm -r " + folder).c_str()) == 0);
}

static void poisson() {
    const box_t<3> grid({-3, 1, 0}, {4, 9, 5});
    const array_t<3, double> rho(grid.grown(1)), phi(grid.grown(2));
    rho[{-3, 1, 0}] = 1;
    rho[{-4, 1, 0}] = NAN;
    const poisson_t plain(context.with_threads(1), grid);
    plain.solve(rho, phi);
    CHECK(std::abs(phi[{0, 5, 0}] - 1 / (4 * pi * 5)) < 1e-15 && (phi[{5, 5, 0}] == 0));
    CHECK(plain.green() == "point" && plain.threads() == 1 && plain.backend().find("CPU") == 0);

    poisson_settings_t settings;
    settings.spacing = {1, 0.5, 2};
    CHECK(poisson_t(context, grid, settings).green() == "integrated");
    settings.green = "point";
    settings.units = "gaussian";
    poisson_t(context, grid, settings).solve(rho, phi);
    CHECK(std::abs(phi[{0, 9, 0}] - 1.0 / 5) < 1e-15);
}

int main() {
    derivative();
    functions();
    files();
    poisson();
}
