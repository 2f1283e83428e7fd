! The ownership of C's handles.
!
! The finaliser is on an allocatable component, because gfortran 12 finalises those of a function's result, but not the
! result itself. The library knows each holder by the address of that component. So a copy that bypasses defined
! assignment releases nothing that it does not hold, and becomes a holder when it is first used.
module fftx_handles
  use fftx_abi
  use fftx_prototypes
  use fftx_outcomes
  implicit none
  private
  public :: handle, adopt, share, address_of, number_of, ask_text, fftx_live_handles

  type :: holder
    !> The handle in use, and an earlier one that `share` could not yet release.
    integer(c_int64_t) :: numbers(2) = 0
    !> The address of the variable that it was allocated for.
    type(c_ptr) :: home = c_null_ptr
  contains
    final :: release
  end type

  !> Each extension binds its own assignment: gfortran ignores an inherited one in a type that has such a component.
  type :: handle
    private
    integer(c_int64_t) :: number = 0
    type(holder), allocatable :: holder
  contains
    procedure :: free
  end type

contains

  !> Holds these two handles from now on, and no others.
  subroutine hold(self, numbers)
    type(holder), intent(inout), target :: self
    integer(c_int64_t), intent(in) :: numbers(2)
    type(c_ptr) :: unused
    integer :: at
    if (numbers(1) /= 0) unused = c_shared_hold(numbers(1), c_loc(self))
    do at = 1, 2
      if (all(self%numbers(at) /= [0_c_int64_t, numbers])) call c_shared_release(self%numbers(at), c_loc(self))
    end do
    self%numbers = numbers
  end subroutine

  impure elemental subroutine release(self)
    type(holder), intent(inout), target :: self
    call hold(self, [0_c_int64_t, 0_c_int64_t])
  end subroutine

  !> Empties the variable now. Its memory is freed unless a copy shares it.
  impure elemental subroutine free(self)
    class(handle), intent(inout) :: self
    self%number = 0
    if (allocated(self%holder)) call release(self%holder)
  end subroutine

  !> Makes an empty variable the owner of a new handle. A null one leaves it empty.
  subroutine adopt(self, address, destroy)
    type(handle), intent(inout), target :: self
    type(c_ptr), intent(in) :: address
    procedure(c_plan_destroy) :: destroy
    if (.not. c_associated(address)) return
    allocate (self%holder)
    self%number = c_shared_create(address, c_funloc(destroy), c_loc(self%holder))
    self%holder%numbers(1) = self%number
  end subroutine

  !> Assignment. The holder stays allocated, because in `a = a` both sides have the same one.
  !>
  !> For `v = v(3:1:-1)`, gfortran assigns to a temporary that has the holders of v, while it still reads v. So a
  !> variable that is not at home keeps its old handle until the next assignment.
  subroutine share(self, other)
    type(handle), intent(inout), target :: self
    type(handle), intent(in) :: other
    integer(c_int64_t) :: kept
    if (.not. allocated(self%holder)) then
      allocate (self%holder)
      self%holder%home = c_loc(self)
    end if
    kept = merge(0_c_int64_t, self%number, c_associated(self%holder%home, c_loc(self)))
    call hold(self%holder, [other%number, kept])
    self%number = other%number
  end subroutine

  pure integer(c_int64_t) function number_of(self)
    type(handle), intent(in) :: self
    number_of = self%number
  end function

  !> The handle for C, or null and a failure that calls the variable `what`.
  function address_of(self, what, result) result(address)
    type(handle), intent(in), target :: self
    character(*), intent(in) :: what
    type(outcome), intent(inout) :: result
    type(c_ptr) :: address
    if (self%number == 0) then
      address = c_null_ptr
      call result%refuse(fftx_error_invalid, 'the ' // what // ' is empty: it was never made, or has been freed')
      return
    end if
    address = c_shared_hold(self%number, c_loc(self%holder))
    if (c_associated(address)) return
    call result%refuse(fftx_error_invalid, 'the ' // what // ' was copied with a larger object or by source=, and ' // &
      'its original is gone: copy it by an assignment of its own')
  end function

  !> The string that a C function gives for the handle.
  subroutine ask_text(self, what, get_text, text, stat, errmsg)
    type(handle), intent(in) :: self
    character(*), intent(in) :: what
    procedure(c_compiled_backend) :: get_text
    character(:), allocatable, intent(out) :: text
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: address, made
    address = address_of(self, what, result)
    call result%note(get_text(address, made))
    call take_string(made, text)
    call result%report(stat, errmsg)
  end subroutine

  !> How many plans, compiled plans, builders and solvers exist. Copies count once.
  integer function fftx_live_handles()
    fftx_live_handles = int(c_shared_count())
  end function
end module
