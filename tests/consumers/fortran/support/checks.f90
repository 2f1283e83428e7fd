! What the Fortran tests share. Each includes this file, and calls `finish` after its variables are gone.
module checks
  use, intrinsic :: iso_fortran_env, only: dp => real64, sp => real32
  use, intrinsic :: ieee_arithmetic, only: ieee_value, ieee_quiet_nan, ieee_is_nan
  use fftx
  implicit none

  real(dp), parameter :: pi = 4 * atan(1.0_dp)
  complex(dp), parameter :: im = (0, 1)
  integer :: failures = 0, stat
  character(400) :: errmsg

contains

  subroutine check(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds
    if (holds) return
    print '(2a)', 'FAIL: ', what
    failures = failures + 1
  end subroutine

  !> Each difference is a rounding error of values near 1. A NaN is not.
  subroutine check_small(what, differences)
    character(*), intent(in) :: what
    real(dp), intent(in) :: differences(:)
    call check(what, all(abs(differences) < 1e-11_dp))
  end subroutine

  !> The last call has set the module's stat to this status, and its errmsg to a message with this text.
  subroutine check_refused(status, text)
    integer, intent(in) :: status
    character(*), intent(in) :: text
    call check('"' // text // '" in "' // trim(errmsg) // '"', index(errmsg, text) > 0)
    call check('the status for "' // text // '"', stat == status)
    errmsg = ''
  end subroutine

  real(dp) function nan()
    nan = ieee_value(nan, ieee_quiet_nan)
  end function

  !> A kernel with no symmetry, so that a shifted, mirrored or transposed result cannot pass.
  real(dp) function lopsided(d)
    integer, intent(in) :: d(:)
    integer :: axis
    lopsided = 1 / (1 + sum([(axis * (d(axis) - 0.3_dp * axis)**2, axis = 1, size(d))]))
  end function

  !> The direct sum for 2-D arrays whose first elements are the points from and to.
  function convolved(kernel, x, from, to, extents) result(y)
    procedure(fftx_real_function) :: kernel
    real(dp), intent(in) :: x(:, :)
    integer, intent(in) :: from(2), to(2), extents(2)
    real(dp) :: y(extents(1), extents(2))
    integer :: i, j, k, l
    do j = 1, extents(2)
      do i = 1, extents(1)
        y(i, j) = sum([((x(k, l) * kernel(to + [i, j] - from - [k, l]), k = 1, size(x, 1)), l = 1, size(x, 2))])
      end do
    end do
  end function

  subroutine finish()
    call check('every handle is freed', fftx_live_handles() == 0)
    if (failures > 0) error stop 1
  end subroutine
end module
