// Builds graphs that are not chains. They are specified in double precision; graph_t::single narrows the
// result.
#pragma once

#include <complex>
#include <fftx/plan.hpp>
#include <vector>

namespace fftx {

template <int D>
class graph_builder_t;

// A field in a graph that is being built. Arithmetic works point by point, on values of one box and on real
// and complex constants.
template <int D>
class value_t {
    // A value or a constant.
    struct operand {
        operand(const value_t& given) : value(&given) {}
        operand(double real) : constant(real) {}
        operand(std::complex<double> complex) : constant(complex), type(FFTX_COMPLEX_DOUBLE) {}

        const value_t* value = nullptr;
        std::complex<double> constant;
        int type = FFTX_DOUBLE;
    };

public:
    value_t() = default;

    // The result of `plan`, whose input must have this value's box and element type.
    template <int PlanD, class In, class Out>
    value_t apply(const plan_t<PlanD, In, Out>& plan) const {
        static_assert(PlanD == D, "fftx: the plan's number of axes is not the graph's");
        static_assert(!detail::is_single<In>, "fftx: a graph is specified in double precision");
        return value_t(builder_, &bridge::Builder::apply, plan.bridged(), id_);
    }

    // A scalar, or an expression of 1-D tables, as a field on all of `domain`.
    value_t broadcast(const box_t<D>& domain) const {
        return value_t(builder_, &bridge::Builder::broadcast, id_, detail::to_c(domain));
    }

    friend value_t operator+(const operand& a, const operand& b) { return function(FFTX_ADD, {a, b}); }
    friend value_t operator-(const operand& a, const operand& b) { return function(FFTX_SUBTRACT, {a, b}); }
    friend value_t operator*(const operand& a, const operand& b) { return function(FFTX_MULTIPLY, {a, b}); }
    friend value_t operator/(const operand& a, const operand& b) { return function(FFTX_DIVIDE, {a, b}); }
    friend value_t operator-(const value_t& a) { return a * -1.0; }

    value_t& operator+=(const operand& other) { return *this = *this + other; }
    value_t& operator-=(const operand& other) { return *this = *this - other; }
    value_t& operator*=(const operand& other) { return *this = *this * other; }
    value_t& operator/=(const operand& other) { return *this = *this / other; }

    friend value_t conj(const value_t& a) { return function(FFTX_CONJUGATE, {a}); }
    friend value_t real(const value_t& a) { return function(FFTX_REAL_PART, {a}); }
    friend value_t imag(const value_t& a) { return function(FFTX_IMAGINARY_PART, {a}); }
    friend value_t to_complex(const value_t& a) { return function(FFTX_TO_COMPLEX, {a}); }
    friend value_t exp(const value_t& a) { return function(FFTX_EXP, {a}); }

    // These take real values.
    friend value_t sqrt(const value_t& a) { return function(FFTX_SQRT, {a}); }
    friend value_t log(const value_t& a) { return function(FFTX_LOG, {a}); }
    friend value_t sin(const value_t& a) { return function(FFTX_SIN, {a}); }
    friend value_t cos(const value_t& a) { return function(FFTX_COS, {a}); }

    // `then` where the real `test` is above 0, and `otherwise` elsewhere. What is not chosen may be infinite
    // or NaN.
    friend value_t if_positive(const value_t& test, const operand& then, const operand& otherwise) {
        return function(FFTX_IF_POSITIVE, {test, then, otherwise});
    }

private:
    friend class graph_builder_t<D>;
    using builder_handle = detail::handle<bridge::Builder>;

    value_t(builder_handle builder, fftx_value id) : builder_(std::move(builder)), id_(id) {}

    // The value that a method of the builder makes.
    template <class Method, class First, class... Rest>
    value_t(const builder_handle& builder, Method method, const First& first, const Rest&... rest)
        : value_t(builder, detail::call(method, *builder, first, rest...)) {}

    static value_t function(int which, std::initializer_list<operand> operands) {
        builder_handle builder;
        for (const operand& each : operands)
            if (each.value && !builder) builder = each.value->builder_;
        std::vector<fftx_value> ids;
        for (const auto& [value, constant, type] : operands)
            ids.push_back(value ? value->id_
                                : detail::call(&bridge::Builder::constant, *builder, type, constant.real(),
                                               constant.imag()));
        return value_t(builder, &bridge::Builder::function, which, detail::slice(ids));
    }

    builder_handle builder_;
    fftx_value id_ = 0;
};

// One entry of a sparse matrix. Rows and columns count from 0.
template <int D>
struct entry_t {
    int row, column;
    value_t<D> value;
};

// Makes a graph_t of D-dimensional fields. Copies add to the same graph. It can still be used after it has
// thrown.
template <int D>
class graph_builder_t {
    static_assert(1 <= D && D <= FFTX_MAX_RANK, "fftx: plans have 1 to 4 axes");

public:
    // An array on `domain` that is passed at each call: a field, or a table that may change.
    template <class T>
    value_t<D> input(detail::text name, const box_t<D>& domain) {
        return {builder_, &bridge::Builder::input, name.bytes(), type_of<T>(), detail::to_c(domain)};
    }

    // A 1-D table along `axis` of `domain` that is passed at each call, as an array of extent 1 on the other
    // axes.
    template <class T>
    value_t<D> axis_input(detail::text name, const box_t<D>& domain, int axis) {
        return {builder_,     &bridge::Builder::axis_input, name.bytes(),
                type_of<T>(), detail::to_c(domain),         axis};
    }

    // A number that is passed at each call.
    template <class T>
    value_t<D> scalar(detail::text name) {
        return {builder_, &bridge::Builder::scalar, name.bytes(), type_of<T>()};
    }

    // A number that is written into the code.
    value_t<D> constant(double value) {
        return {builder_, &bridge::Builder::constant, FFTX_DOUBLE, value, 0.0};
    }

    value_t<D> constant(std::complex<double> value) {
        return {builder_, &bridge::Builder::constant, FFTX_COMPLEX_DOUBLE, value.real(), value.imag()};
    }

    // Constants on `domain`, from an array or a function of a point_t<D>. They are sampled at once.
    template <class Values>
    value_t<D> table(const box_t<D>& domain, Values&& values) {
        return detail::with_source<D>(values, [&](const fftx_source& source) {
            return value_t<D>(builder_, &bridge::Builder::table, detail::to_c(domain), source);
        });
    }

    // Constants that depend only on the coordinate along `axis` of `domain`, from a 1-D array or a function
    // of an int. Only that line is stored.
    template <class Values>
    value_t<D> axis_table(const box_t<D>& domain, int axis, Values&& values) {
        if constexpr (std::is_invocable_v<Values&, int>) {
            return line_table(domain, axis, [&](const point_t<1>& point) { return values(point[0]); });
        } else {
            return line_table(domain, axis, values);
        }
    }

    // The coordinate along `axis` of each point of `domain`.
    value_t<D> coordinate(const box_t<D>& domain, int axis) {
        return {builder_, &bridge::Builder::coordinate, detail::to_c(domain), axis};
    }

    // 2 pi k / n along `axis` of `spectrum`, which is a part of `transform`. Frequencies above n/2 count as
    // negative.
    value_t<D> wavenumber(const box_t<D>& spectrum, const box_t<D>& transform, int axis) {
        return {builder_, &bridge::Builder::wavenumber, detail::to_c(spectrum), detail::to_c(transform),
                axis};
    }

    // Multiplies `x` at each point by a sparse matrix with this many rows.
    std::vector<value_t<D>> matrix(std::size_t rows, const std::vector<entry_t<D>>& entries,
                                   const std::vector<value_t<D>>& x) {
        std::vector<fftx_entry> plain;
        for (const auto& [row, column, value] : entries) plain.push_back({row, column, value.id_});
        std::vector<fftx_value> columns, sums(rows);
        for (const value_t<D>& value : x) columns.push_back(value.id_);
        detail::call(&bridge::Builder::matrix, *builder_, detail::slice(plain), detail::slice(columns),
                     rust::Slice<fftx_value>(sums.data(), sums.size()));
        std::vector<value_t<D>> y;
        for (const fftx_value sum : sums) y.push_back(value_t<D>(builder_, sum));
        return y;
    }

    // Makes `value` an output.
    void output(detail::text name, const value_t<D>& value) {
        detail::call(&bridge::Builder::output, *builder_, name.bytes(), value.id_);
    }

    // The graph so far.
    graph_t finish() const { return graph_t(detail::call(&bridge::Builder::finish, *builder_)); }

private:
    template <class T>
    static constexpr int type_of() {
        static_assert(!detail::is_single<T>, "fftx: a graph is specified in double precision");
        return detail::type_of<T>();
    }

    template <class Values>
    value_t<D> line_table(const box_t<D>& domain, int axis, Values&& values) {
        return detail::with_source<1>(values, [&](const fftx_source& source) {
            return value_t<D>(builder_, &bridge::Builder::axis_table, detail::to_c(domain), axis, source);
        });
    }

    detail::handle<bridge::Builder> builder_ = detail::call(bridge::new_builder, D);
};

}  // namespace fftx
