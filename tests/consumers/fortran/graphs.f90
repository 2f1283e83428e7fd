! The graph builder, against the same arithmetic on arrays.
include 'support/checks.f90'

module tables
  use checks
  implicit none
contains
  complex(dp) function spiral(point)
    integer, intent(in) :: point(:)
    spiral = exp(im * sum(point))
  end function
end module

program graphs
  use tables
  implicit none

  call arithmetic()
  call constants()
  call gradient()
  call finish()

contains

  subroutine arithmetic()
    type(fftx_builder) :: b
    type(fftx_value) :: u, t, w, y(2)
    type(fftx_compiled) :: f
    real(dp), target :: x(0:6), r(5), rows(5, 2)
    complex(dp), target :: z(5)
    call random_number(x)
    b = fftx_builder(1)
    u = b%input('u', fftx_real, fftx_box([5]))
    t = b%scalar('t', fftx_real)
    w = fftx_to_complex(u) * b%scalar('c', fftx_complex)
    call b%output('r', (1 + u) * (2 - u) / (3 * t) + 4 / (u + 1) - (0.5_dp + u) * (1.5_dp - u) + 2.5_dp * sqrt(u) &
      + 3.5_dp / exp(-u) + log(u + 2.0_dp) * sin(u) / cos(u) + fftx_if_positive(u - 0.5_dp, t, 7) + real(w) * aimag(w))
    call b%output('z', (im + w) * (im - conjg(w)) + im * w + im / (w + 5 * im))
    y = fftx_matrix(2, [fftx_entry(1, 2, u), fftx_entry(2, 1, t), fftx_entry(2, 2, b%constant(3))], [u, u + 1])
    call b%output('first', y(1))
    call b%output('second', y(2))
    f = fftx_compile(b%finish())

    call f%run([fftx_scalar(2 + im, 'c'), fftx_array(x, 'u', lbound(x)), fftx_scalar(0.25_dp, 't')], &
      [fftx_array(r), fftx_array(z), fftx_array(rows(:, 2), 'second'), fftx_array(rows(:, 1), 'first')])
    associate (u => x(1:5), t => 0.25_dp, w => x(1:5) * (2 + im))
      call check_small('real arithmetic', r - ((1 + u) * (2 - u) / (3 * t) + 4 / (u + 1) &
        - (0.5_dp + u) * (1.5_dp - u) + 2.5_dp * sqrt(u) + 3.5_dp * exp(u) + log(u + 2) * tan(u) &
        + merge(t, 7.0_dp, u > 0.5_dp) + 2 * u**2))
      call check_small('complex arithmetic', abs(z - ((im + w) * (im - conjg(w)) + im * w + im / (w + 5 * im))))
      call check_small('a matrix', [rows(:, 1) - u * (u + 1), rows(:, 2) - t * u - 3 * (u + 1)])
    end associate
  end subroutine

  subroutine constants()
    type(fftx_builder) :: b
    type(fftx_box) :: box
    type(fftx_value) :: line
    type(fftx_compiled) :: f
    real(dp) :: plane(0:2, 3:6)
    real(dp), target :: given(1, 4)
    complex(dp) :: column(2:6)
    complex(dp), target :: z(0:2, 3:6), wide(0:2, 3:6)
    integer :: i, j
    call random_number(plane)
    call random_number(given)
    column = im * [2, 3, 4, 5, 6]
    box = fftx_box(lbound(z), ubound(z))
    b = fftx_builder(2)
    line = b%input('line', fftx_real, box, axis=2)
    call b%output('z', b%table(plane, box) * b%table(spiral, box) + b%table(lopsided, box, axis=1) &
      + b%table(column, box, axis=2, lo=lbound(column)) * b%coordinate(box, 1) + line)
    call b%output('wide', fftx_broadcast(line * im, box))
    f = fftx_compile(b%finish())
    call f%run([fftx_array(given)], [fftx_array(z), fftx_array(wide)])
    call check_small('tables', [((abs(z(i, j) - plane(i, j) * spiral([i, j]) - lopsided([i]) - im * j * i &
      - given(1, j - 2)), i = 0, 2), j = 3, 6)])
    call check_small('broadcast', [abs(wide - im * spread(given(1, :), 1, 3))])
    call check('the box of the second output', f%output_box(2) == box)
  end subroutine

  !> In single precision, with an array of values.
  subroutine gradient()
    type(fftx_builder) :: b
    type(fftx_box) :: grid, half
    type(fftx_value) :: spectrum, slopes(2)
    type(fftx_compiled) :: f
    real(dp) :: phase(8, 6)
    real(sp), target :: wave(8, 6), slope(8, 6, 2)
    integer :: i, j
    grid = fftx_box(shape(wave))
    half = grid%half_spectrum()
    b = fftx_builder(2)
    spectrum = fftx_apply(fftx_plan_dft(fftx_real, fftx_complex, fftx_dft, grid, half, grid), &
      b%input('wave', fftx_real, grid))
    slopes = b%wavenumber(half, grid, [1, 2])
    slopes = fftx_apply(fftx_plan_dft(fftx_complex, fftx_real, fftx_idft, half, grid, grid), &
      im * slopes * spectrum / fftx_normalization(grid))
    call b%output('x', slopes(1))
    call b%output('y', slopes(2))
    f = fftx_compile(fftx_single(b%finish()))

    phase = reshape([((2 * pi * (i / 8.0_dp - j / 3.0_dp), i = 1, 8), j = 1, 6)], shape(phase))
    wave = real(sin(phase), sp)
    call f%run([fftx_array(wave)], [(fftx_array(slope(:, :, i)), i = 1, 2)])
    call check('a gradient', all(abs(slope(:, :, 1) - pi / 4 * cos(phase)) < 1e-5) .and. &
      all(abs(slope(:, :, 2) + 2 * pi / 3 * cos(phase)) < 1e-5))
  end subroutine
end program
