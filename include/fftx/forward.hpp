// Passes values to the bridge, and takes its results and errors back. Nothing here is for users.
#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <fftx/bridge.hpp>
#include <fftx/error.hpp>
#include <fftx/geometry.hpp>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace fftx::detail {

template <class T>
constexpr bool is_real = std::is_same_v<T, double> || std::is_same_v<T, float>;

template <class T>
constexpr bool is_complex = std::is_same_v<T, std::complex<double>> || std::is_same_v<T, std::complex<float>>;

template <class T>
constexpr bool is_single = std::is_same_v<T, float> || std::is_same_v<T, std::complex<float>>;

// The fftx_type of T.
template <class T>
constexpr int type_of() {
    using Plain = std::remove_const_t<T>;
    static_assert(is_real<Plain> || is_complex<Plain>,
                  "fftx: an element is a double, a float, or a std::complex of either");
    if (is_complex<Plain>) return is_single<Plain> ? FFTX_COMPLEX_FLOAT : FFTX_COMPLEX_DOUBLE;
    return is_single<Plain> ? FFTX_FLOAT : FFTX_DOUBLE;
}

template <int D>
fftx_box to_c(const box_t<D>& box) {
    static_assert(1 <= D && D <= FFTX_MAX_RANK, "fftx: plans have 1 to 4 axes");
    fftx_box plain;
    plain.rank = D;
    for (int axis = 0; axis < FFTX_MAX_RANK; axis++) {
        plain.lo[axis] = axis < D ? box.lo[axis] : 0;
        plain.hi[axis] = axis < D ? box.hi[axis] : 0;
    }
    return plain;
}

// Coordinates are 64 bits wide in the library, where a plan file or the offset between two boxes may exceed
// an int.
template <int D>
point_t<D> point_from_c(const std::int64_t* coordinates) {
    point_t<D> point{};
    for (int axis = 0; axis < D; axis++) {
        point[axis] = static_cast<int>(coordinates[axis]);
        if (point[axis] != coordinates[axis])
            throw error("the coordinate " + std::to_string(coordinates[axis]) + " does not fit a point_t");
    }
    return point;
}

template <int D>
box_t<D> box_from_c(const fftx_box& box) {
    return {point_from_c<D>(box.lo), point_from_c<D>(box.hi)};
}

// The items of a container, or of any other list with data() and size().
template <class List>
auto slice(List&& list) {
    return rust::Slice<const std::decay_t<decltype(*list.data())>>(list.data(), list.size());
}

// The D items of `list`, each as a T.
template <class T, int D, class List>
std::array<T, D> per_axis(const List& list) {
    std::array<T, D> items{};
    for (int axis = 0; axis < D; axis++) items[axis] = static_cast<T>(list[axis]);
    return items;
}

// A string argument, which may be a null pointer by mistake.
class text {
public:
    text(std::string_view view) : view_(view) {}
    text(const std::string& string) : view_(string) {}
    text(const char* string) : view_(string ? string : throw error("a name or a path is a null pointer")) {}

    std::string_view view() const { return view_; }

    rust::Slice<const std::uint8_t> bytes() const {
        return {reinterpret_cast<const std::uint8_t*>(view_.data()), view_.size()};
    }

private:
    std::string_view view_;
};

inline std::string to_string(const rust::Box<bridge::Message>& message) { return message->text(); }

// Calls a function of the bridge. The type of its exception stays inside the library.
template <class Function, class... Arguments>
auto call(Function function, Arguments&&... arguments) {
    try {
        return std::invoke(function, std::forward<Arguments>(arguments)...);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& failure) {
        throw error(failure.what(), static_cast<fftx_status>(bridge::last_status()));
    }
}

// A Rust value that copies share.
template <class T>
class handle {
public:
    handle() = default;

    handle(rust::Box<T> box) {
        const auto owner = std::make_shared<rust::Box<T>>(std::move(box));
        value_ = std::shared_ptr<const T>(owner, &**owner);
    }

    const T& operator*() const {
        if (!value_) throw error("the object is empty: it was made by default, or moved from");
        return *value_;
    }

    explicit operator bool() const noexcept { return value_ != nullptr; }

private:
    std::shared_ptr<const T> value_;
};

}  // namespace fftx::detail
