! The potential in a Maclaurin spheroid of eccentricity 0.9, with a = rho = G = 1, on arrays with ghost cells.
include 'support/checks.f90'

program maclaurin
  use checks
  implicit none
  integer, parameter :: n = 64, samples = 4
  real(dp), parameter :: h = 2.5_dp / n

  call solve()
  call finish()

contains

  real(dp) elemental function centre(i)
    integer, intent(in) :: i
    centre = (i - 0.5_dp) * h - 1.25_dp
  end function

  real(dp) function filled_part(i, j, k)
    integer, intent(in) :: i, j, k
    real(dp) :: d(samples)
    integer :: a, b
    d = [((a - 0.5_dp) / samples - 0.5_dp, a = 1, samples)] * h
    filled_part = 0
    do b = 1, samples
      do a = 1, samples
        filled_part = filled_part + &
          count((centre(i) + d(a))**2 + (centre(j) + d(b))**2 + (centre(k) + d)**2 / (1 - 0.9_dp**2) <= 1)
      end do
    end do
    filled_part = filled_part / samples**3
  end function

  subroutine solve()
    type(fftx_poisson) :: solver
    real(dp), allocatable :: rho(:, :, :), phi(:, :, :), again(:, :, :)
    real(dp) :: exact, error
    integer :: i, j, k
    allocate (rho(-1:n + 2, -1:n + 2, -1:n + 2), phi(0:n + 1, -2:n + 1, 1:n + 3), again(n, n, n), source=nan())
    do k = 1, n
      do j = 1, n
        rho(1:n, j, k) = [(filled_part(i, j, k), i = 1, n)]
      end do
    end do

    solver = fftx_poisson(fftx_box([n, n, n]), [h, h, h], green='integrated', units='gaussian', &
      context=fftx_context(threads=1))
    call solver%solve(rho, phi, rho_lo=lbound(rho), phi_lo=lbound(phi))
    call check('only the grid is written', count(.not. ieee_is_nan(phi)) == n**3)
    call check('the kernel', solver%green() == 'integrated')
    call check('the threads', solver%threads() == 1)
    call check('the back end', index(solver%backend(), 'CPU') == 1)

    error = 0
    do k = 1, n
      do j = 1, n
        do i = 1, n
          if (rho(i, j, k) < 1) cycle
          exact = -pi * (1.0846582568748_dp - 0.4349742326388_dp * (centre(i)**2 + centre(j)**2) &
            - 1.1300515347225_dp * centre(k)**2)
          ! Gravity has the opposite sign.
          error = max(error, abs(-phi(i, j, k) / exact - 1))
        end do
      end do
    end do
    print '(a, es8.2)', 'the largest relative error in a full cell is ', error
    call check('the potential', error > 0 .and. error < 1e-3_dp)

    call solver%solve(rho(1:n, 1:n, 1:n), again)
    call check_small('a section gives the same', [again - phi(1:n, 1:n, 1:n)])
  end subroutine
end program
