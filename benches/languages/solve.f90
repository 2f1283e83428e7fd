! usage: solve N THREADS. Prints the least time of a Poisson solve on N^3 points, in seconds.
program solve
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use fftx
  implicit none
  real(real64), allocatable :: rho(:, :, :), phi(:, :, :)
  type(fftx_poisson) :: solver
  integer(int64) :: first, before, after, rate, least
  integer :: n

  n = argument(1)
  solver = fftx_poisson(fftx_box([n, n, n]), context=fftx_context(threads=argument(2)))
  allocate (rho(n, n, n), phi(n, n, n), source=1.0_real64)
  call solver%solve(rho, phi)

  least = huge(least)
  call system_clock(first, rate)
  do
    call system_clock(before)
    call solver%solve(rho, phi)
    call system_clock(after)
    least = min(least, after - before)
    if (after - first > rate / 10) exit
  end do
  print '(es12.6)', real(least, real64) / real(rate, real64)

contains

  integer function argument(position)
    integer, intent(in) :: position
    character(20) :: text
    call get_command_argument(position, text)
    read (text, *) argument
  end function
end program
