! expect: fftx_array
program refused
  use, intrinsic :: iso_fortran_env
  use fftx
  implicit none
  type(fftx_array) :: listed
  real(real64) :: x(4) = 0
  listed = fftx_array(x)
end program
