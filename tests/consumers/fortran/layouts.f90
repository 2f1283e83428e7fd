! Arrays with any bounds, sections and ghost cells. What lies outside a box is NaN, and stays so.
include 'support/checks.f90'

program layouts
  use checks
  implicit none

  call sections()
  call components()
  call four_axes()
  call actual_arguments()
  call finish()

contains

  subroutine sections()
    type(fftx_compiled) :: f
    type(fftx_counts) :: before, after
    real(dp) :: x(0:4, -1:2), direct(5, 4), ghosted(-2:6, -2:3), cube(3, 10, 4), y(5, 4)
    real(dp), target :: both(-1:5, -1:2)
    call random_number(x)
    f = fftx_compile(fftx_convolve(lopsided, fftx_box(lbound(x), ubound(x)), fftx_box(lbound(x), ubound(x))))
    direct = convolved(lopsided, x, lbound(x), lbound(x), shape(x))
    call f%run(x, y)
    call check_small('the shape of the box, with any bounds', [y - direct])

    ghosted = nan()
    call f%run(x, ghosted, output_lo=lbound(ghosted))
    call check_small('a ghosted output', [ghosted(0:4, -1:2) - direct])
    call check('its ghost cells', count(.not. ieee_is_nan(ghosted)) == size(x))
    ghosted(0:4, -1:2) = x
    call f%run(ghosted, y, input_lo=lbound(ghosted))
    call check_small('a ghosted input', [y - direct])
    call f%run(ghosted(0:4, -1:2), y)
    call check_small('its section', [y - direct])

    ! A dense copy would run the code that there already is.
    before = f%counts()
    cube = nan()
    cube(1, 2::2, 4:1:-1) = x
    call f%run(cube(1, 2::2, 4:1:-1), y(5:1:-1, :))
    after = f%counts()
    call check_small('stepped and reversed sections', [y(5:1:-1, :) - direct])
    call check('they are not copied', after%programs > before%programs)
    call f%run(transpose(transpose(x)), cube(3, 9:1:-2, :))
    call check_small('an expression', [cube(3, 9:1:-2, :) - direct])
    call check('the rest of the array', count(.not. ieee_is_nan(cube)) == 2 * size(x))

    both = nan()
    both(0:4, :) = x
    call f%run([fftx_array(both, lo=lbound(both))], [fftx_array(both(0:4, :))])
    call check_small('in place', [both(0:4, :) - direct])
  end subroutine

  subroutine components()
    type :: cell
      complex(dp) :: wave
      real(dp) :: mass
    end type
    type(cell), target :: cells(4)
    type(fftx_compiled) :: f
    real(dp), target :: re(4), parts(2, 4)
    complex(dp), target :: z(4)
    complex(dp), parameter :: spectrum(4) = [(1, 0), (0, -1), (-1, 0), (0, 1)]
    real(dp), pointer :: masses(:)
    f = fftx_compile(fftx_plan_dft(fftx_real, fftx_complex, fftx_dft, fftx_box([4]), fftx_box([4]), fftx_box([4])))
    cells = [cell(7, 0), cell(7, 1), cell(7, 0), cell(7, 0)]
    call f%run(cells%mass, z)
    call check_small('a component as the input', abs(z - spectrum))
    call f%run([0.0_dp, 2.0_dp, 0.0_dp, 0.0_dp], cells%wave)
    call check_small('a component as the output', abs(cells%wave - 2 * spectrum))
    masses => cells%mass
    z = 0
    call f%run(masses, z)
    call check_small('a pointer to a component', abs(z - spectrum))
    re = [0, 1, 0, 0]
    call f%run([fftx_array(re)], [fftx_split(parts(1, :), parts(2, :))])
    call check_small('split parts', abs(parts(1, :) + im * parts(2, :) - spectrum))

    ! gfortran cannot refer to a component in a list. It must not use the wrong one.
    z = 0
    call f%run([fftx_array(cells%mass)], [fftx_array(z)], stat=stat, errmsg=errmsg)
    if (stat == fftx_ok) call check_small('a component in a list', abs(z - spectrum))
    if (stat /= fftx_ok) call check_refused(fftx_error_invalid, 'is a component of another array')
    z = spectrum
    call f%run([fftx_array(re)], [fftx_split(z%re, z%im)], stat=stat, errmsg=errmsg)
    call check_small('complex parts in a list', abs(z - spectrum))
    if (stat /= fftx_ok) call check_refused(fftx_error_invalid, 'is a component of another array')
  end subroutine

  subroutine four_axes()
    type(fftx_compiled) :: f
    real(dp) :: x(0:3, 3, 4, 5), y(2, 2, 3, 4)
    call random_number(x)
    f = fftx_compile(fftx_extract(fftx_real, fftx_box([3, 3, 4, 5]), fftx_box([2, 1, 2, 2], [3, 2, 4, 5])))
    call f%run(x, y, input_lo=lbound(x))
    call check_small('four axes', [y - x(2:3, 1:2, 2:4, 2:5)])
  end subroutine

  !> Each way in which Fortran can hold an array.
  subroutine actual_arguments()
    type(fftx_compiled) :: f
    real(dp), allocatable, target :: held(:, :)
    real(dp), pointer :: pointed(:, :)
    real(dp) :: y(3, 2), wide(2, 3)
    f = fftx_compile(fftx_kernel(fftx_real, reshape([real(dp) :: 1, 1, 1, 1, 1, 1], [3, 2]), fftx_box([3, 2])))
    allocate (held(-7:-5, 4:5))
    call random_number(held)
    call random_number(wide)
    call f%run(held, y)
    call check_small('allocatable', [y - held])
    pointed(9:, 0:) => held(-5:-7:-1, :)
    call f%run(pointed, y)
    call check_small('pointer', [y - pointed])
    call f%run(transpose(wide), y)
    call check_small('transpose', [y - transpose(wide)])
    call f%run(held([-5, -7, -6], :), y)
    call check_small('vector subscript', [y - held([-5, -7, -6], :)])
    call dummies(f, pointed, held)
  end subroutine

  subroutine dummies(f, shaped, sized)
    type(fftx_compiled), intent(in) :: f
    real(dp), intent(in) :: shaped(0:, -3:), sized(2:4, *)
    real(dp) :: y(3, 2)
    call f%run(shaped, y)
    call check_small('assumed shape', [y - shaped])
    call f%run(sized(:, :2), y)
    call check_small('a section of assumed size', [y - sized(:, :2)])
  end subroutine
end program
