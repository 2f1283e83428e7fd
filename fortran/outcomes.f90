! Failures, and the strings of C.
!
! A procedure notes the status of each of its steps and reports the first failure. It need not return early, because
! C refuses the null handle that a failed step leaves.
!
! No function that the module calls has a result of deferred length, which gfortran keeps where threads share it.
module fftx_outcomes
  use fftx_abi
  use fftx_prototypes
  implicit none
  private
  public :: outcome, to_c, take_string, decimal, fftx_library_version

  !> It has no allocatable part, which gfortran would leak in an array constructor.
  type :: outcome
    integer :: status = fftx_ok
    character(1000) :: message = ''
  contains
    procedure :: failed, note, refuse, inherit, report
  end type

  interface
    pure integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  pure logical function failed(self)
    class(outcome), intent(in) :: self
    failed = self%status /= fftx_ok
  end function

  !> Takes the status that a C function has just returned.
  subroutine note(self, status)
    class(outcome), intent(inout) :: self
    integer(c_int), intent(in) :: status
    if (status /= fftx_ok) call self%refuse(status, from_c(c_last_error()))
  end subroutine

  pure subroutine refuse(self, status, message)
    class(outcome), intent(inout) :: self
    integer, intent(in) :: status
    character(*), intent(in) :: message
    if (self%failed()) return
    self%status = status
    self%message = message
  end subroutine

  pure subroutine inherit(self, earlier)
    class(outcome), intent(inout) :: self
    type(outcome), intent(in) :: earlier
    if (earlier%failed()) call self%refuse(earlier%status, earlier%message)
  end subroutine

  !> As in an allocate statement, success leaves errmsg alone, and a failure without stat stops the program.
  subroutine report(self, stat, errmsg)
    class(outcome), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (present(stat)) stat = self%status
    if (.not. self%failed()) return
    if (.not. present(stat)) error stop 'fftx: ' // trim(self%message)
    if (present(errmsg)) errmsg = self%message
  end subroutine

  pure function to_c(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1) :: to_c
    to_c = trim(text) // c_null_char
  end function

  function from_c(address) result(text)
    type(c_ptr), intent(in) :: address
    character(c_strlen(address)) :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: at
    call c_f_pointer(address, letters, [len(text)])
    do at = 1, len(text)
      text(at:at) = letters(at)
    end do
  end function

  !> Copies a string that the library has made, and frees it. Null gives an empty one.
  subroutine take_string(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    text = ''
    if (c_associated(address)) text = from_c(address)
    call c_string_destroy(address)
  end subroutine

  pure function padded_decimal(numbers) result(text)
    integer(c_int64_t), intent(in) :: numbers(:)
    character(21 * size(numbers) + 1) :: text
    write (text, '(*(i0, :, ","))') numbers
  end function

  !> The numbers, with commas between them.
  pure function decimal(numbers) result(text)
    integer(c_int64_t), intent(in) :: numbers(:)
    character(len_trim(padded_decimal(numbers))) :: text
    text = padded_decimal(numbers)
  end function

  function fftx_library_version() result(text)
    character(:), allocatable :: text
    text = from_c(c_version())
  end function
end module
