! A program that halts on floating-point exceptions, as one built with -ffpe-trap does.
include 'support/checks.f90'

program traps
  use, intrinsic :: ieee_exceptions
  use checks
  implicit none
  logical :: halts(3), raised(3)

  if (.not. ieee_support_halting(ieee_invalid)) stop
  call divide(threads=1)
  call ieee_get_flag(ieee_usual, raised)
  call check('no flag is left for stop to list', .not. any(raised))
  call ieee_set_halting_mode(ieee_usual, .true.)
  call divide(threads=2)
  call ieee_get_halting_mode(ieee_usual, halts)
  call check('the traps are on again', all(halts))
  call finish()

contains

  !> The quotient that is not chosen divides by 0, on the caller's thread and on the library's.
  subroutine divide(threads)
    integer, intent(in) :: threads
    type(fftx_builder) :: b
    type(fftx_value) :: x
    type(fftx_compiled) :: f
    real(dp), allocatable :: zeros(:, :), y(:, :)
    allocate (zeros(1001, 999), y(1001, 999), source=0.0_dp)
    b = fftx_builder(2)
    x = b%input('x', fftx_real, fftx_box(shape(y)))
    call b%output('y', fftx_if_positive(x, 1 / x, 7))
    f = fftx_compile(b%finish(), fftx_context(threads=threads))
    call f%run(zeros, y)
    call check_small('the other operand', [maxval(abs(y - 7))])
  end subroutine
end program
