! OpenMP threads share one solver, copy it, make plans of their own, and each get their own error.
include 'support/checks.f90'

program threads
  use checks
  implicit none

  call share()
  call finish()

contains

  subroutine share()
    type(fftx_poisson) :: solver
    logical :: passed(200)
    integer :: task
    solver = fftx_poisson(fftx_box([5, 4, 1]), units='gaussian')
    !$omp parallel do num_threads(4) schedule(dynamic)
    do task = 1, size(passed)
      passed(task) = works(solver, task)
    end do
    call check('every task', all(passed))
  end subroutine

  logical function works(solver, task)
    type(fftx_poisson), intent(in) :: solver
    integer, intent(in) :: task
    type(fftx_poisson) :: copy
    type(fftx_plan) :: plan
    real(dp) :: rho(5, 4, 1), phi(5, 4, 1)
    character(200) :: message, expected
    integer :: status
    copy = solver
    rho = 0
    rho(1, 1, 1) = task
    call copy%solve(rho, phi)
    plan = fftx_extract(fftx_real, fftx_box([task]), fftx_box([1]))
    plan = fftx_extract(fftx_real, plan%input_box(), fftx_box([task + 1]), stat=status, errmsg=message)
    write (expected, '(a, i0, a)') 'input box (1)..=(', task, ')'
    works = abs(5 * phi(5, 4, 1) - task) < 1e-11_dp .and. index(message, trim(expected)) > 0
  end function
end program
