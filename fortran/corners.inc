! The body of `describe` for any type: the addresses of the first element, and of the next one along each axis.
! It indexes pointers of fixed rank, because gfortran 12 gets the bounds of `a` wrong, and the stride of a component.
type(layout) :: described
type(c_ptr) :: corners(0:max_rank)
integer :: s(max_rank), axis

corners = c_null_ptr
if (.not. associated(a)) then
  described = layout_from(corners, [integer(c_int64_t) ::], element, storage_size(a) / 8, lo)
  return
end if
s = 1
do axis = 1, min(rank(a), max_rank)
  if (size(a, axis, c_int64_t) > 1) s(axis) = 2
end do
if (size(a, kind=c_int64_t) > 0) then
  select rank (a)
  rank (0)
    corners(0) = c_loc(a)
  rank (1)
    a1(1:) => a
    corners(:1) = [c_loc(a1(1)), c_loc(a1(s(1)))]
  rank (2)
    a2(1:, 1:) => a
    corners(:2) = [c_loc(a2(1, 1)), c_loc(a2(s(1), 1)), c_loc(a2(1, s(2)))]
  rank (3)
    a3(1:, 1:, 1:) => a
    corners(:3) = [c_loc(a3(1, 1, 1)), c_loc(a3(s(1), 1, 1)), c_loc(a3(1, s(2), 1)), c_loc(a3(1, 1, s(3)))]
  rank (4)
    a4(1:, 1:, 1:, 1:) => a
    corners = [c_loc(a4(1, 1, 1, 1)), c_loc(a4(s(1), 1, 1, 1)), c_loc(a4(1, s(2), 1, 1)), c_loc(a4(1, 1, s(3), 1)), &
      c_loc(a4(1, 1, 1, s(4)))]
  end select
end if
described = layout_from(corners, shape(a, c_int64_t), element, storage_size(a) / 8, lo)
