// Points and boxes of the integer grid. Boxes include both ends, and may lie anywhere.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>

namespace fftx {

// A point, written point_t<3>({1, 2, 3}).
template <int D>
struct point_t {
    int x[D];

    static constexpr int dim() { return D; }
    static constexpr point_t Zero() { return {}; }

    static constexpr point_t Unit() {
        point_t unit{};
        for (int& coordinate : unit.x) coordinate = 1;
        return unit;
    }

    constexpr int& operator[](int axis) { return x[axis]; }
    constexpr int operator[](int axis) const { return x[axis]; }

    friend constexpr point_t operator+(point_t a, const point_t& b) {
        for (int axis = 0; axis < D; axis++) a[axis] += b[axis];
        return a;
    }

    friend constexpr point_t operator*(point_t a, int factor) {
        for (int& coordinate : a.x) coordinate *= factor;
        return a;
    }

    friend constexpr point_t operator-(const point_t& a, const point_t& b) { return a + b * -1; }

    friend constexpr bool operator==(const point_t& a, const point_t& b) {
        for (int axis = 0; axis < D; axis++)
            if (a[axis] != b[axis]) return false;
        return true;
    }

    friend constexpr bool operator!=(const point_t& a, const point_t& b) { return !(a == b); }

    friend std::ostream& operator<<(std::ostream& stream, const point_t& point) {
        for (int axis = 0; axis < D; axis++) stream << (axis == 0 ? '(' : ',') << point[axis];
        return stream << ')';
    }
};

// The points from lo to hi.
template <int D>
struct box_t {
    point_t<D> lo{}, hi{};

    box_t() = default;
    constexpr box_t(const point_t<D>& lowest, const point_t<D>& highest) : lo(lowest), hi(highest) {}

    // The box of these extents whose lowest corner is the origin.
    static constexpr box_t from_extents(const point_t<D>& extents) {
        return {point_t<D>::Zero(), extents - point_t<D>::Unit()};
    }

    // The number of points on `axis`.
    constexpr std::size_t extent(int axis) const {
        return hi[axis] < lo[axis] ? 0 : static_cast<std::size_t>(std::int64_t{hi[axis]} - lo[axis] + 1);
    }

    constexpr point_t<D> extents() const {
        point_t<D> all{};
        for (int axis = 0; axis < D; axis++) all[axis] = static_cast<int>(extent(axis));
        return all;
    }

    // The number of points, or SIZE_MAX if there are more.
    constexpr std::size_t size() const {
        std::size_t points = 1;
        for (int axis = 0; axis < D; axis++) {
            const std::size_t n = extent(axis);
            points = n != 0 && points > SIZE_MAX / n ? SIZE_MAX : points * n;
        }
        return points;
    }

    // This box with `width` more points on every side.
    constexpr box_t grown(int width) const {
        return {lo - point_t<D>::Unit() * width, hi + point_t<D>::Unit() * width};
    }

    friend constexpr bool operator==(const box_t& a, const box_t& b) { return a.lo == b.lo && a.hi == b.hi; }
    friend constexpr bool operator!=(const box_t& a, const box_t& b) { return !(a == b); }

    friend std::ostream& operator<<(std::ostream& stream, const box_t& box) {
        return stream << box.lo << "..=" << box.hi;
    }
};

template <int D>
constexpr bool isInBox(const point_t<D>& point, const box_t<D>& box) {
    for (int axis = 0; axis < D; axis++)
        if (point[axis] < box.lo[axis] || box.hi[axis] < point[axis]) return false;
    return true;
}

// The row-major position of `point`, which must lie in `box`.
template <int D>
constexpr std::size_t positionInBox(const point_t<D>& point, const box_t<D>& box) {
    std::size_t position = 0;
    for (int axis = 0; axis < D; axis++)
        position = position * box.extent(axis) + static_cast<std::size_t>(point[axis] - box.lo[axis]);
    return position;
}

// The point at a row-major position, which must be below the box's size.
template <int D>
constexpr point_t<D> pointFromPositionBox(std::size_t position, const box_t<D>& box) {
    point_t<D> point = box.lo;
    for (int axis = D - 1; axis >= 0; axis--) {
        point[axis] += static_cast<int>(position % box.extent(axis));
        position /= box.extent(axis);
    }
    return point;
}

// The factor that a DFT on `transform` and its inverse leave behind: its number of points.
template <int D>
constexpr std::size_t normalization(const box_t<D>& transform) {
    return transform.size();
}

}  // namespace fftx
