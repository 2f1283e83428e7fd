! expect: Rank mismatch in argument 'rho'
program refused
  use, intrinsic :: iso_fortran_env
  use fftx
  implicit none
  type(fftx_poisson) :: solver
  real(real64) :: rho(4, 4) = 0, phi(4, 4, 4)
  call solver%solve(rho, phi)
end program
