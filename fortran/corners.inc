! The body of `describe` for any type: the addresses of the first element, and of the next one along each axis.
!
! gfortran passes a pointer to `cells%mass` without the component's offset. It also steps through `a` as if that were no
! component, though not through an argument of fixed rank, so the two disagree on the last element of such an array.
! The includer gives those arguments their type, as the implicit one of the letter p.
type(layout) :: described
type(c_ptr) :: corners(0:max_rank), last(2)
integer(c_int64_t) :: s(max_rank), u(max_rank)
integer :: axis

corners = c_null_ptr
last = c_null_ptr
if (.not. associated(a)) then
  described = layout_from(corners, last, [integer(c_int64_t) ::], element, storage_size(a) / 8, lo)
  return
end if
do axis = 1, min(rank(a), max_rank)
  u(axis) = ubound(a, axis, c_int64_t)
  s(axis) = merge(2, 1, size(a, axis, c_int64_t) > 1)
end do
if (size(a, kind=c_int64_t) > 0) then
  select rank (a)
  rank (0)
    corners(0) = c_loc(a)
  rank (1)
    a1(1:) => a
    corners(:1) = [c_loc(a1(1)), c_loc(a1(s(1)))]
    last = [last_1(a), c_loc(a(u(1)))]
  rank (2)
    a2(1:, 1:) => a
    corners(:2) = [c_loc(a2(1, 1)), c_loc(a2(s(1), 1)), c_loc(a2(1, s(2)))]
    last = [last_2(a), c_loc(a(u(1), u(2)))]
  rank (3)
    a3(1:, 1:, 1:) => a
    corners(:3) = [c_loc(a3(1, 1, 1)), c_loc(a3(s(1), 1, 1)), c_loc(a3(1, s(2), 1)), c_loc(a3(1, 1, s(3)))]
    last = [last_3(a), c_loc(a(u(1), u(2), u(3)))]
  rank (4)
    a4(1:, 1:, 1:, 1:) => a
    corners = [c_loc(a4(1, 1, 1, 1)), c_loc(a4(s(1), 1, 1, 1)), c_loc(a4(1, s(2), 1, 1)), c_loc(a4(1, 1, s(3), 1)), &
      c_loc(a4(1, 1, 1, s(4)))]
    last = [last_4(a), c_loc(a(u(1), u(2), u(3), u(4)))]
  end select
end if
described = layout_from(corners, last, shape(a, c_int64_t), element, storage_size(a) / 8, lo)

contains

type(c_ptr) function last_1(p)
  pointer :: p(:)
  intent(in) :: p
  last_1 = c_loc(p(u(1)))
end function

type(c_ptr) function last_2(p)
  pointer :: p(:, :)
  intent(in) :: p
  last_2 = c_loc(p(u(1), u(2)))
end function

type(c_ptr) function last_3(p)
  pointer :: p(:, :, :)
  intent(in) :: p
  last_3 = c_loc(p(u(1), u(2), u(3)))
end function

type(c_ptr) function last_4(p)
  pointer :: p(:, :, :, :)
  intent(in) :: p
  last_4 = c_loc(p(u(1), u(2), u(3), u(4)))
end function
