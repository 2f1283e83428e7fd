// Arrays: the caller's memory with any strides, or memory of their own.
#pragma once

#include <array>
#include <cstddef>
#include <fftx/forward.hpp>
#include <fftx/geometry.hpp>
#include <memory>
#include <new>
#include <optional>
#include <sstream>

namespace fftx {

// A pointer that owns nothing, into the memory of the host or of a GPU.
template <class T>
class global_ptr {
public:
    using element_type = T;

    global_ptr() = default;
    global_ptr(T* pointer) : pointer_(pointer) {}

    T* local() const { return pointer_; }
    bool is_null() const { return pointer_ == nullptr; }

private:
    T* pointer_ = nullptr;
};

// The distance between neighbours on each axis, in elements. It may be negative.
template <int D>
using strides_t = std::array<std::ptrdiff_t, static_cast<std::size_t>(D)>;

// The strides of a dense array whose last axis is contiguous, as in C.
template <int D>
strides_t<D> row_major(const box_t<D>& box) {
    strides_t<D> strides{};
    std::size_t step = 1;
    for (int axis = D - 1; axis >= 0; step *= box.extent(axis--))
        strides[axis] = static_cast<std::ptrdiff_t>(step);
    return strides;
}

// The strides of a dense array whose first axis is contiguous, as in Fortran.
template <int D>
strides_t<D> column_major(const box_t<D>& box) {
    strides_t<D> strides{};
    std::size_t step = 1;
    for (int axis = 0; axis < D; step *= box.extent(axis++))
        strides[axis] = static_cast<std::ptrdiff_t>(step);
    return strides;
}

class input_t;

// A T at each point of a box. Copies refer to the same elements, and a const array can still be written: use
// array_t<D, const T> for memory that must not be.
template <int D, class T>
class array_t {
public:
    // The element at m_domain.lo.
    global_ptr<T> m_data;
    box_t<D> m_domain;

    array_t() = default;

    // A row-major array of zeros, whose memory lives as long as any copy or part of it.
    explicit array_t(const box_t<D>& domain) : m_domain(domain) {
        static_assert(std::is_trivially_destructible_v<T>, "fftx: an array's elements are plain values");
        constexpr std::align_val_t cache_line{64};
        if (domain.size() > PTRDIFF_MAX / sizeof(T)) throw std::bad_array_new_length();
        memory_.reset(::operator new(domain.size() * sizeof(T), cache_line),
                      [](void* memory) { ::operator delete(memory, cache_line); });
        auto* const first = static_cast<std::remove_const_t<T>*>(memory_.get());
        std::uninitialized_value_construct_n(first, domain.size());
        m_data = first;
    }

    // A view of the caller's dense row-major memory.
    array_t(global_ptr<T> data, const box_t<D>& domain) : m_data(data), m_domain(domain) {}

    // A view of the caller's memory with these strides.
    array_t(global_ptr<T> data, const box_t<D>& domain, const strides_t<D>& strides)
        : m_data(data), m_domain(domain), strides_(strides) {}

    strides_t<D> strides() const { return strides_ ? *strides_ : row_major(m_domain); }

    // The element at `point`, which must lie in the box.
    T& operator[](const point_t<D>& point) const {
        const strides_t<D> steps = strides();
        std::ptrdiff_t offset = 0;
        for (int axis = 0; axis < D; axis++) offset += (point[axis] - m_domain.lo[axis]) * steps[axis];
        return m_data.local()[offset];
    }

    // The same elements on `part` of the box.
    array_t subArray(const box_t<D>& part) const {
        require_covers(part);
        array_t view(&(*this)[part.lo], part, strides());
        view.memory_ = memory_;
        return view;
    }

    // Throws unless the array has an element at each point of `part`.
    void require_covers(const box_t<D>& part) const {
        if (m_data.is_null()) throw error("the array has a null pointer as its data");
        if (isInBox(part.lo, m_domain) && isInBox(part.hi, m_domain)) return;
        std::ostringstream text;
        text << "the array covers " << m_domain << ", but " << part << " is needed";
        throw error(text.str(), FFTX_ERROR_BOX);
    }

private:
    friend class input_t;

    // Without them the array is row-major on whatever m_domain is.
    std::optional<strides_t<D>> strides_;
    std::shared_ptr<void> memory_;
};

// A view of complex values whose parts are two arrays of `Real` with the same strides.
template <int D, class Real>
struct split_array_t {
    array_t<D, Real> re;
    global_ptr<Real> im;

    split_array_t(global_ptr<Real> real, global_ptr<Real> imaginary, const box_t<D>& domain)
        : re(real, domain), im(imaginary) {}

    split_array_t(global_ptr<Real> real, global_ptr<Real> imaginary, const box_t<D>& domain,
                  const strides_t<D>& strides)
        : re(real, domain, strides), im(imaginary) {}
};

// Calls function(element, other elements..., point) at each point of `array`, in row-major order. The other
// arrays must cover its box.
template <class Function, int D, class T, class... Others>
void forall(Function&& function, const array_t<D, T>& array, const array_t<D, Others>&... others) {
    const box_t<D> box = array.m_domain;
    if (box.size() == 0) return;
    (array.require_covers(box), ..., others.require_covers(box));
    point_t<D> point = box.lo;
    for (int axis = 0; axis >= 0;) {
        function(array[point], others[point]..., std::as_const(point));
        for (axis = D - 1; axis >= 0 && point[axis] == box.hi[axis]; axis--) point[axis] = box.lo[axis];
        if (axis >= 0) point[axis]++;
    }
}

namespace detail {

// What the library needs to know of an array's C++ type.
template <class Array>
struct array_traits {
    static constexpr bool is_array = false;
};

template <int D, class T>
struct array_traits<array_t<D, T>> {
    static constexpr bool is_array = true, is_writable = !std::is_const_v<T>;
    static constexpr int rank = D;
    using element = std::remove_const_t<T>;
};

template <int D, class Real>
struct array_traits<split_array_t<D, Real>> : array_traits<array_t<D, Real>> {
    using element = std::complex<std::remove_const_t<Real>>;
};

// Each field is stored once: clearing the struct first would take as long as a small transform.
template <int D, class T>
inline fftx_array to_c(const array_t<D, T>& array) {
    fftx_array plain;
    plain.data = const_cast<std::remove_const_t<T>*>(array.m_data.local());
    plain.imaginary = nullptr;
    plain.name = nullptr;
    plain.element_type = type_of<T>();
    plain.domain = to_c(array.m_domain);
    const strides_t<D> strides = array.strides();
    for (int axis = 0; axis < FFTX_MAX_RANK; axis++) plain.strides[axis] = axis < D ? strides[axis] : 0;
    return plain;
}

template <int D, class Real>
fftx_array to_c(const split_array_t<D, Real>& array) {
    // The library would take a null imaginary part to mean that the array is not split.
    if (array.im.is_null()) throw error("a split array has a null pointer as its imaginary part");
    fftx_array plain = to_c(array.re);
    plain.imaginary = const_cast<std::remove_const_t<Real>*>(array.im.local());
    plain.element_type = type_of<std::complex<std::remove_const_t<Real>>>();
    return plain;
}

// Checks at compile time that an Array fits a plan's input or output.
template <class Array, int D, class T, bool is_written>
fftx_array checked(const Array& array) {
    using traits = array_traits<Array>;
    static_assert(traits::is_array, "fftx: a plan runs on an array_t or a split_array_t");
    static_assert(traits::rank == D, "fftx: the array's number of axes is not the plan's");
    static_assert(std::is_same_v<typename traits::element, T>,
                  "fftx: the array's element type is not the plan's");
    static_assert(traits::is_writable || !is_written, "fftx: an output array cannot have const elements");
    return to_c(array);
}

}  // namespace detail
}  // namespace fftx
