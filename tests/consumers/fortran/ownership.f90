! Handles through assignment, function results, arrays and components. Each plan is known by the length of its box.
include 'support/checks.f90'

module owners
  use checks
  implicit none

  type :: pair
    type(fftx_plan) :: first, second
  end type

contains

  type(fftx_plan) function plan(length)
    integer, intent(in) :: length
    type(fftx_plan) :: local
    local = fftx_extract(fftx_real, fftx_box([length]), fftx_box([length]))
    plan = fftx_chain(local, local)
  end function

  type(pair) function pair_of(length)
    integer, intent(in) :: length
    pair_of%first = plan(length)
    pair_of%second = plan(length + 1)
  end function

  impure elemental integer function length_of(given)
    type(fftx_plan), intent(in) :: given
    type(fftx_box) :: box
    box = given%input_box(stat=stat, errmsg=errmsg)
    length_of = merge(box%hi(1), 0, stat == fftx_ok)
  end function

  subroutine expect(what, plans, lengths, alive)
    character(*), intent(in) :: what
    type(fftx_plan), intent(in) :: plans(:)
    integer, intent(in) :: lengths(:), alive
    call check(what, all(length_of(plans) == lengths))
    call check('the handles after ' // what, fftx_live_handles() == alive)
  end subroutine

  subroutine replace(given)
    type(fftx_plan), intent(out) :: given
    given = plan(9)
  end subroutine
end module

program ownership
  use, intrinsic :: iso_fortran_env, only: compiler_version
  use owners
  implicit none

  call scalars()
  call arrays()
  call stray_copies()
  call other_types()
  call finish()
  call components()
  ! From version 13, gfortran frees the temporaries of such an assignment without finalising them.
  if (index(compiler_version(), 'GCC version 12') > 0 .or. failures > 0) call finish()

contains

  subroutine scalars()
    type(fftx_plan) :: a, b, empty
    a = plan(1)
    a = plan(2)
    b = a
    call expect('assignment', [a, b], [2, 2], 1)
    a = plan(3)
    a = a
    call expect('assignment to itself', [a, b], [3, 2], 2)
    a = fftx_chain(a, fftx_chain(plan(3), plan(3)), a)
    call expect('nested results', [a, b], [3, 2], 2)
    call replace(a)
    call expect('intent(out)', [a, b], [9, 2], 2)
    a = empty
    call b%free()
    call b%free()
    call expect('emptying', [a, b], [0, 0], 0)
  end subroutine

  subroutine arrays()
    type(fftx_plan) :: v(3), w(3)
    type(fftx_plan), allocatable :: z(:), moved(:)
    integer :: i
    do i = 1, 3
      v(i) = plan(i)
    end do
    w = v
    call v%free()
    call expect('array assignment', w, [1, 2, 3], 3)
    v = plan(4)
    call expect('one for all', v, [4, 4, 4], 4)
    v = w(3:1:-1)
    w(1) = w(2)
    call expect('sections', [v, w], [3, 2, 1, 2, 2, 3], 3)
    call w%free()
    v = v(3:1:-1)
    call expect('reversal in place', v, [1, 2, 3], 3)
    v(2:) = v(:2)
    call expect('a shift in place', v, [1, 1, 2], 3)
    w = [plan(5), plan(6), plan(7)]
    call expect('a constructor', w, [5, 6, 7], 6)
    v = plan(8)
    allocate (z(2))
    z = w(:2)
    call w%free()
    call move_alloc(z, moved)
    call expect('move_alloc', moved, [5, 6], 3)
    deallocate (moved)
    call expect('deallocation', v, [8, 8, 8], 1)
  end subroutine

  subroutine components()
    type(pair) :: a, b
    a = pair_of(1)
    b = a
    a = pair_of(3)
    call check('components', all(length_of([a%first, a%second, b%first, b%second]) == [3, 4, 1, 2]))
  end subroutine

  !> source= runs no assignment.
  subroutine stray_copies()
    type(fftx_plan) :: a
    type(fftx_plan), allocatable :: unused, used, late
    a = plan(1)
    allocate (unused, used, late, source=a)
    deallocate (unused)
    call check('a stray copy is usable', length_of(used) == 1)
    call a%free()
    call check('and then holds the plan', length_of(used) == 1)
    deallocate (used)
    call check('one that is used too late is refused', length_of(late) == 0)
    call check_refused(fftx_error_invalid, 'its original is gone')
  end subroutine

  subroutine other_types()
    type(fftx_compiled) :: f(2)
    type(fftx_poisson) :: solvers(2)
    type(fftx_builder) :: builders(2)
    real(dp) :: rho(2, 1, 1), phi(2, 1, 1)
    f(1) = fftx_compile(plan(2))
    solvers(1) = fftx_poisson(fftx_box([5, 0, 0], [6, 0, 0]), units='gaussian')
    builders(1) = fftx_builder(1)
    f(2) = f(1)
    solvers(2) = solvers(1)
    builders(2) = builders(1)
    call f(1)%free()
    call solvers(1)%free()
    call builders(1)%free()
    call check('each copy holds its handle', fftx_live_handles() == 3)
    call f(2)%run([1.0_dp, 0.0_dp], rho(:, 1, 1))
    call solvers(2)%solve(rho, phi)
    call check_small('and runs', [phi(2, 1, 1) - 1])
    call builders(2)%output('y', builders(2)%input('x', fftx_real, fftx_box([2])))
  end subroutine
end program
