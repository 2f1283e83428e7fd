! Each kind of plan, against its formula.
include 'support/checks.f90'

module formulas
  use checks
  implicit none
contains

  !> The weight of position j in frequency k, both counted from 0, on an axis of n points.
  complex(dp) function weight(kind, j, k, n)
    integer, intent(in) :: kind, j, k, n
    real(dp) :: p, q
    p = j + 0.5_dp
    q = k + 0.5_dp
    select case (kind)
    case (fftx_dft); weight = exp(-2 * pi * im * j * k / n)
    case (fftx_idft); weight = exp(2 * pi * im * j * k / n)
    case (fftx_dct1); weight = merge(1, 2, j == 0 .or. j == n - 1) * cos(pi * j * k / (n - 1))
    case (fftx_dct2); weight = 2 * cos(pi * p * k / n)
    case (fftx_dct3); weight = merge(1, 2, j == 0) * cos(pi * j * q / n)
    case (fftx_dct4); weight = 2 * cos(pi * p * q / n)
    case (fftx_dst1); weight = 2 * sin(pi * (j + 1) * (k + 1) / (n + 1))
    case (fftx_dst2); weight = 2 * sin(pi * p * (k + 1) / n)
    case (fftx_dst3); weight = merge(1, 2, j == n - 1) * sin(pi * (j + 1) * q / n)
    case (fftx_dst4); weight = 2 * sin(pi * p * q / n)
    case (fftx_hartley); weight = cos(2 * pi * j * k / n) + sin(2 * pi * j * k / n)
    case (fftx_walsh); weight = 1 - 2 * poppar(iand(j, k))
    case (fftx_mdct); weight = cos(2 * pi * (p + n / 4) * q / n)
    case (fftx_imdct); weight = cos(2 * pi * (q + n / 4) * p / n)
    case default; weight = merge(1, 0, j == k)
    end select
  end function

  !> The symbol of a shift by (1,2) on 6 by 5 points.
  complex(dp) function shift(k)
    integer, intent(in) :: k(:)
    shift = exp(-2 * pi * im * (k(1) / 6.0_dp + 2 * k(2) / 5.0_dp))
  end function

  complex(dp) function turned(d)
    integer, intent(in) :: d(:)
    turned = im * lopsided(d)
  end function

  real(dp) function factor(axis, term, offset)
    integer, intent(in) :: axis, term, offset
    factor = offset**(axis - 1) * exp(-0.1_dp * term * offset**2)
  end function

  real(dp) function even_by_odd(d)
    integer, intent(in) :: d(:)
    even_by_odd = d(2) * (exp(-0.1_dp * sum(d**2)) + exp(-0.2_dp * sum(d**2)))
  end function
end module

program plans
  use formulas
  implicit none

  call boxes()
  call kinds()
  call symbols()
  call convolutions()
  call parts()
  call precisions()
  call finish()

contains

  subroutine boxes()
    type(fftx_box) :: box
    box = fftx_box([-1, 2], [6, 4])
    call check('extents', all(box%extents() == [8, 3]))
    call check('size', box%size() == 24)
    call check_small('normalization', [fftx_normalization(box) - 24])
    call check('the half spectrum is on the first axis', box%half_spectrum() == fftx_box([-1, 2], [3, 4]))
    call check('or on another', box%half_spectrum(2) == fftx_box([-1, 2], [6, 3]))
    call check('grown', box%grown(2) == fftx_box([-3, 0], [8, 6]))
    call check('strided', box%strided([3, 2]) == fftx_box([-1, 2], [1, 3]))
    call check('boxes differ', box /= fftx_box([8, 3]))
    call check('the version', index(fftx_library_version(), '.') > 1)
    call check('inverse', fftx_inverse(fftx_dct2) == fftx_dct3)
    call check_small('round trip', [fftx_round_trip(fftx_dst1, 7) - 16])
  end subroutine

  subroutine kinds()
    integer, parameter :: n = 8, all_kinds(*) = [fftx_dft, fftx_idft, fftx_dct1, fftx_dct2, fftx_dct3, fftx_dct4, &
      fftx_dst1, fftx_dst2, fftx_dst3, fftx_dst4, fftx_hartley, fftx_walsh, fftx_mdct, fftx_imdct, fftx_identity]
    type(fftx_compiled) :: f
    real(dp) :: x(n, 2)
    complex(dp) :: y(n, 2)
    integer :: at, kind, from, to, j, k
    call random_number(x)
    do at = 1, size(all_kinds)
      kind = all_kinds(at)
      from = merge(n / 2, n, kind == fftx_imdct)
      to = merge(n / 2, n, kind == fftx_mdct)
      f = fftx_compile(fftx_plan_dft(fftx_complex, fftx_complex, [kind, fftx_identity], fftx_box([from, 2]), &
        fftx_box([to, 2]), fftx_box([n, 2])))
      call f%run(x(:from, :) * im, y(:to, :))
      call check_small('kind ' // achar(iachar('a') + at - 1), &
        [abs(y(:to, :) - im * matmul(reshape([((weight(kind, j, k, n), k = 0, to - 1), j = 0, from - 1)], [to, from]), &
        x(:from, :)))])
    end do
  end subroutine

  subroutine symbols()
    type(fftx_box) :: grid, half
    type(fftx_plan) :: forward, inverse, plan
    type(fftx_compiled) :: f, g
    type(fftx_counts) :: before, after
    real(dp) :: x(0:5, 0:4), y(0:5, 0:4), weights(0:5, 0:4)
    complex(dp) :: table(-1:3, 0:4)
    integer :: i, j
    grid = fftx_box(lbound(x), ubound(x))
    half = grid%half_spectrum()
    forward = fftx_plan_dft(fftx_real, fftx_complex, fftx_dft, grid, half, grid)
    inverse = fftx_plan_dft(fftx_complex, fftx_real, fftx_idft, half, grid, grid)
    call random_number(x)

    plan = fftx_chain(forward, fftx_kernel(fftx_complex, shift, half, fftx_normalization(grid)), inverse)
    call check('a plan''s boxes', all([forward%input_box(), forward%output_box()] == [grid, half]))
    call check('explain', index(fftx_explain(plan), 'MDRConv') > 0)
    f = fftx_compile(plan, fftx_context(threads=2))
    call f%run(x, y)
    call check_small('a complex procedure', [y - cshift(cshift(x, -1, 1), -2, 2)])
    call check('a compiled plan''s boxes', all([f%input_box(), f%output_box()] == grid))

    table = reshape([((shift([i, j]), i = -1, 3), j = 0, 4)], shape(table))
    g = f%recompile(fftx_chain(forward, fftx_kernel(fftx_complex, table, half, 15.0_dp, lo=lbound(table)), inverse))
    call g%run(x, y)
    call check_small('a complex array', [y - 2 * cshift(cshift(x, -1, 1), -2, 2)])
    before = f%counts()
    after = g%counts()
    call check('recompiling keeps the code', after%programs == before%programs .and. after%flops > 0)

    weights = reshape([((lopsided([i, j]), i = 0, 5), j = 0, 4)], shape(weights))
    f = fftx_compile(fftx_chain(fftx_kernel(fftx_real, lopsided, grid), fftx_kernel(fftx_real, weights, grid)), &
      fftx_context(route='c'))
    call f%run(x, y)
    call check_small('a real procedure and array', [y - x * weights**2])
    call check('the route', f%backend() == 'CPU, c route')
  end subroutine

  subroutine convolutions()
    type(fftx_box) :: from, to
    type(fftx_compiled) :: f
    real(dp) :: x(-2:2, 1:4), y(0:2, -1:5), direct(3, 7), samples(-2:4, -5:4)
    complex(dp) :: z(3, 7)
    integer :: i, j
    from = fftx_box(lbound(x), ubound(x))
    to = fftx_box(lbound(y), ubound(y))
    call random_number(x)
    samples = reshape([((lopsided([i, j]), i = -2, 4), j = -5, 4)], shape(samples))
    direct = convolved(lopsided, x, lbound(x), lbound(y), shape(y))

    f = fftx_compile(fftx_convolve(lopsided, from, to))
    call f%run(x, y)
    call check_small('a kernel from a procedure', [y - direct])
    f = fftx_compile(fftx_convolve(2 * samples, lbound(samples), from, to))
    call f%run(x, y)
    call check_small('a kernel from an array', [y - 2 * direct])
    f = fftx_compile(fftx_convolve(turned, from, to))
    call f%run(im * x, z)
    call check_small('a complex kernel from a procedure', [abs(z + direct)])
    f = fftx_compile(fftx_convolve(-im * samples, lbound(samples), from, to))
    call f%run(im * x, z)
    call check_small('a complex kernel from an array', [abs(z - direct)])

    direct = convolved(even_by_odd, x, lbound(x), lbound(y), shape(y))
    f = fftx_compile(fftx_convolve_separable(fftx_real, factor, 2, from, to, [fftx_even, fftx_odd]))
    call f%run(x, y)
    call check_small('a separable kernel', [y - direct])
  end subroutine

  subroutine parts()
    type(fftx_box) :: small, large
    type(fftx_compiled) :: f
    real(dp) :: x(2:6), padded(0:9), y(4), fine(12)
    integer :: i
    small = fftx_box([2], [6])
    large = fftx_box([0], [9])
    x = [(cos(2 * pi * i / 5), i = 0, 4)]
    padded = 0
    padded(2:6) = x
    f = fftx_compile(fftx_chain(fftx_zero_embed(fftx_real, small, large), fftx_extract(fftx_real, large, large, 3)))
    call f%run(x, y)
    call check_small('strided extraction', y - padded(::3))
    f = fftx_compile(fftx_extract(fftx_real, large, fftx_box([1], [4])))
    call f%run(padded, y)
    call check_small('extraction', y - padded(1:4))
    f = fftx_compile(fftx_resample(fftx_real, small, fftx_box([12]), [0.25_dp]))
    call f%run(x, fine)
    call check_small('resampling', fine - [(cos(2 * pi * (i / 12.0_dp + 0.05_dp)), i = 0, 11)])
  end subroutine

  !> The transform of a unit at position 1 of 4, for each pair of types.
  subroutine precisions()
    real(dp), parameter :: unit(4) = [0, 1, 0, 0]
    complex(dp), parameter :: spectrum(4) = [(1, 0), (0, -1), (-1, 0), (0, 1)]
    type(fftx_compiled) :: f
    real(dp) :: d(4)
    complex(dp) :: z(4)
    real(sp) :: s(4)
    complex(sp) :: c(4)
    f = fftx_compile(on_four(fftx_real, fftx_complex, fftx_dft))
    call f%run(unit, z)
    call check_small('real to complex', abs(z - spectrum))
    f = fftx_compile(on_four(fftx_complex, fftx_real, fftx_idft))
    call f%run(spectrum, d)
    call check_small('complex to real', d - 4 * unit)
    f = fftx_compile(fftx_single(on_four(fftx_real, fftx_complex, fftx_dft)))
    call f%run(real(unit, sp), c)
    call check('single real to complex', all(abs(c - spectrum) < 1e-6))
    f = fftx_compile(fftx_single(on_four(fftx_complex, fftx_real, fftx_idft)))
    call f%run(c, s)
    call check('single complex to real', all(abs(s - 4 * unit) < 1e-6))
    f = fftx_compile(fftx_single(on_four(fftx_complex, fftx_complex, fftx_idft)))
    call f%run(cmplx(spectrum, kind=sp), c)
    call check('single complex', all(abs(c - 4 * unit) < 1e-6))
    f = fftx_compile(fftx_single(on_four(fftx_real, fftx_real, fftx_walsh)))
    call f%run(real(unit, sp), s)
    call check('single real', all(abs(s - [1, -1, 1, -1]) < 1e-6))
  end subroutine

  type(fftx_plan) function on_four(from, to, kind)
    integer, intent(in) :: from, to, kind
    on_four = fftx_plan_dft(from, to, kind, fftx_box([4]), fftx_box([4]), fftx_box([4]))
  end function
end program
