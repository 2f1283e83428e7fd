! expect: write_the_axes_in_brackets
program refused
  use fftx
  implicit none
  type(fftx_box) :: box
  box = fftx_box(64, 64, 64)
end program
