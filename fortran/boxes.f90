! Boxes, and the lists that have an item for each axis.
module fftx_boxes
  use fftx_abi
  use fftx_prototypes
  use fftx_outcomes
  implicit none
  private
  public :: fftx_box, fftx_normalization, c_box_of, box_from, list_for, check_length

  type :: write_the_axes_in_brackets
  end type

  !> The points from lo to hi, both included. Entries past rank are 1.
  type :: fftx_box
    !> Without this, fftx_box(nx, ny, nz) would compile, as the structure constructor of a box with nx axes.
    type(write_the_axes_in_brackets) :: no_numbers = write_the_axes_in_brackets()
    integer :: rank = 0
    integer :: lo(max_rank) = 1, hi(max_rank) = 1
  contains
    procedure :: extents, grown, half_spectrum, strided
    procedure :: size => point_count
    procedure, private :: equals, differs
    generic :: operator(==) => equals
    generic :: operator(/=) => differs
  end type

  interface fftx_box
    module procedure from_corners, from_extents
  end interface

contains

  function from_corners(lo, hi, stat, errmsg) result(box)
    integer, intent(in) :: lo(:), hi(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(fftx_box) :: box
    type(outcome) :: result
    if (size(lo) < 1 .or. size(lo) > max_rank) call result%refuse(fftx_error_invalid, &
      'a box has ' // decimal(shape(lo, c_int64_t)) // ' axes, but must have 1 to 4')
    call check_length('hi', size(hi), size(lo), result)
    if (.not. result%failed()) then
      box%rank = size(lo)
      box%lo(:box%rank) = lo
      box%hi(:box%rank) = hi
    end if
    call result%report(stat, errmsg)
  end function

  !> The box of an array with this shape and lower bounds of 1.
  function from_extents(extents, stat, errmsg) result(box)
    integer, intent(in) :: extents(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(fftx_box) :: box
    box = from_corners(spread(1, 1, size(extents)), extents, stat, errmsg)
  end function

  pure function extents(self)
    class(fftx_box), intent(in) :: self
    integer :: extents(self%rank)
    extents = self%hi(:self%rank) - self%lo(:self%rank) + 1
  end function

  integer(c_int64_t) function point_count(self)
    class(fftx_box), intent(in) :: self
    point_count = c_box_size(c_box_of(self))
  end function

  !> What a DFT on the box and its inverse multiply by.
  real(c_double) function fftx_normalization(box)
    type(fftx_box), intent(in) :: box
    fftx_normalization = real(box%size(), c_double)
  end function

  !> The box with this many more points on every side.
  pure type(fftx_box) function grown(self, width)
    class(fftx_box), intent(in) :: self
    integer, intent(in) :: width
    grown%rank = self%rank
    grown%lo(:self%rank) = self%lo(:self%rank) - width
    grown%hi(:self%rank) = self%hi(:self%rank) + width
  end function

  !> The frequencies that a transform of real values needs: n/2 + 1 on one axis, by default the first.
  type(fftx_box) function half_spectrum(self, axis, stat, errmsg)
    class(fftx_box), intent(in) :: self
    integer, intent(in), optional :: axis
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_box) :: half
    integer :: cut
    cut = 1
    if (present(axis)) cut = axis
    call result%note(c_box_half_spectrum(c_box_of(self), cut - 1, half))
    half_spectrum = box_from(half, result)
    call result%report(stat, errmsg)
  end function

  !> The box that holds every stride-th point, from the same corner.
  type(fftx_box) function strided(self, stride, stat, errmsg)
    class(fftx_box), intent(in) :: self
    integer, intent(in) :: stride(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_box) :: kept
    integer(c_int64_t) :: steps(max_rank)
    steps = list_for(self, 'stride', stride, result)
    call result%note(c_box_strided(c_box_of(self), steps, kept))
    strided = box_from(kept, result)
    call result%report(stat, errmsg)
  end function

  elemental logical function equals(self, other)
    class(fftx_box), intent(in) :: self, other
    equals = self%rank == other%rank .and. all(self%lo == other%lo) .and. all(self%hi == other%hi)
  end function

  elemental logical function differs(self, other)
    class(fftx_box), intent(in) :: self, other
    differs = .not. self%equals(other)
  end function

  pure type(c_box) function c_box_of(box)
    class(fftx_box), intent(in) :: box
    c_box_of = c_box(box%rank, box%lo, box%hi)
  end function

  !> A box from C, which may be past the range of default integers if another language made the plan.
  type(fftx_box) function box_from(box, result)
    type(c_box), intent(in) :: box
    type(outcome), intent(inout) :: result
    associate (lo => box%lo(:box%rank), hi => box%hi(:box%rank))
      if (any(abs(lo) > huge(1)) .or. any(abs(hi) > huge(1))) call result%refuse(fftx_error_box, &
        'the box (' // decimal(lo) // ')..=(' // decimal(hi) // ') does not fit default integers')
      box_from = fftx_box()
      if (.not. result%failed()) box_from = from_corners(int(lo), int(hi))
    end associate
  end function

  !> An item for each axis of the box, from a list of them or from one for all.
  function list_for(box, what, given, result) result(list)
    class(fftx_box), intent(in) :: box
    character(*), intent(in) :: what
    integer, intent(in) :: given(..)
    type(outcome), intent(inout) :: result
    integer :: list(max_rank)
    list = 0
    select rank (given)
    rank (0)
      list = given
    rank (1)
      call check_length(what, size(given), box%rank, result)
      list = reshape(given, [max_rank], pad=[0])
    rank default
      call result%refuse(fftx_error_invalid, what // ' must be a number or a list')
    end select
  end function

  subroutine check_length(what, length, axes, result)
    character(*), intent(in) :: what
    integer, intent(in) :: length, axes
    type(outcome), intent(inout) :: result
    if (length /= axes) call result%refuse(fftx_error_invalid, what // ' has ' // &
      decimal([int(length, c_int64_t)]) // ' items, but there are ' // decimal([int(axes, c_int64_t)]) // ' axes')
  end subroutine
end module
