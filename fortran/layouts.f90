! Describes Fortran's arrays to C without a copy, and decides where each lies.
!
! A dummy argument loses its lower bounds, and a section has none, so they are never guessed. An array either comes
! with `lo`, the point of its first element, or has exactly the shape of the box that is read or written.
module fftx_layouts
  use fftx_abi
  use fftx_outcomes
  use fftx_boxes
  implicit none
  private
  public :: layout, describe, placed

  type :: layout
    !> Its box starts at 1 unless lo is given.
    type(c_array) :: array
    !> The size of lo, or -1 without it.
    integer :: lo_size = -1
    !> False for a component of an array of structures, if that cannot be described.
    logical :: is_regular = .true.
  end type

  !> The addresses are good for as long as the argument is a target.
  interface describe
    module procedure describe_real, describe_complex, describe_single_real, describe_single_complex
  end interface

contains

  function describe_real(a, lo) result(described)
    implicit real(c_double) (p)
    real(c_double), pointer, intent(in) :: a(..)
    real(c_double), pointer :: a1(:), a2(:, :), a3(:, :, :), a4(:, :, :, :)
    integer, intent(in), optional :: lo(:)
    integer, parameter :: element = fftx_real
    include 'corners.inc'
  end function

  function describe_complex(a, lo) result(described)
    implicit complex(c_double) (p)
    complex(c_double), pointer, intent(in) :: a(..)
    complex(c_double), pointer :: a1(:), a2(:, :), a3(:, :, :), a4(:, :, :, :)
    integer, intent(in), optional :: lo(:)
    integer, parameter :: element = fftx_complex
    include 'corners.inc'
  end function

  function describe_single_real(a, lo) result(described)
    implicit real(c_float) (p)
    real(c_float), pointer, intent(in) :: a(..)
    real(c_float), pointer :: a1(:), a2(:, :), a3(:, :, :), a4(:, :, :, :)
    integer, intent(in), optional :: lo(:)
    integer, parameter :: element = c_single_real
    include 'corners.inc'
  end function

  function describe_single_complex(a, lo) result(described)
    implicit complex(c_float) (p)
    complex(c_float), pointer, intent(in) :: a(..)
    complex(c_float), pointer :: a1(:), a2(:, :), a3(:, :, :), a4(:, :, :, :)
    integer, intent(in), optional :: lo(:)
    integer, parameter :: element = c_single_complex
    include 'corners.inc'
  end function

  function layout_from(corners, last, extents, element, item_bytes, lo) result(described)
    type(c_ptr), intent(in) :: corners(0:max_rank), last(2)
    integer(c_int64_t), intent(in) :: extents(:)
    integer, intent(in) :: element, item_bytes
    integer, intent(in), optional :: lo(:)
    type(layout) :: described
    integer(c_intptr_t) :: first, steps(max_rank)
    integer :: axis
    first = transfer(corners(0), first)
    steps = 0
    do axis = 1, min(size(extents), max_rank)
      steps(axis) = transfer(corners(axis), first) - first
    end do
    described%is_regular = all(mod(steps, int(item_bytes, c_intptr_t)) == 0) .and. &
      transfer(last(1), first) == transfer(last(2), first)
    if (present(lo)) described%lo_size = size(lo)
    associate (array => described%array, box => described%array%domain)
      array%data = corners(0)
      array%element_type = element
      array%strides = steps / item_bytes
      box%rank = size(extents)
      do axis = 1, min(box%rank, max_rank)
        box%lo(axis) = 1
        if (axis <= described%lo_size) box%lo(axis) = lo(axis)
        box%hi(axis) = box%lo(axis) + extents(axis) - 1
      end do
    end associate
  end function

  !> The array for C, which needs `box` of it. The library checks its rank and type, and that it covers the box.
  !> An error calls the array `what`, and the argument for its lower bounds `keyword`.
  function placed(described, box, what, keyword, result) result(array)
    type(layout), intent(in) :: described
    type(c_box), intent(in) :: box
    character(*), intent(in) :: what, keyword
    type(outcome), intent(inout) :: result
    type(c_array) :: array
    integer :: n
    array = described%array
    n = min(array%domain%rank, max_rank)
    associate (lo => array%domain%lo(:n), hi => array%domain%hi(:n))
      if (any(hi < lo)) then
        call result%refuse(fftx_error_box, what // ' array has no elements, or is of assumed size')
      else if (.not. described%is_regular) then
        call result%refuse(fftx_error_invalid, what // ' array is a component of another array: pass a copy')
      else if (described%lo_size >= 0) then
        call check_length(keyword, described%lo_size, array%domain%rank, result)
      else if (array%domain%rank == box%rank) then
        if (any(hi /= box%hi(:n) - box%lo(:n) + 1)) call result%refuse(fftx_error_box, &
          what // ' array has the shape (' // decimal(hi) // '), which is not that of the box (' // &
          decimal(box%lo(:n)) // ')..=(' // decimal(box%hi(:n)) // '): pass the section on the box, or ' // &
          keyword // '=lbound(array)')
        array%domain = box
      end if
    end associate
  end function
end module
