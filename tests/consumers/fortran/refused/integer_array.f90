! expect: no matching specific binding
program refused
  use, intrinsic :: iso_fortran_env
  use fftx
  implicit none
  type(fftx_compiled) :: f
  integer :: x(4) = 0, y(4)
  call f%run(x, y)
end program
