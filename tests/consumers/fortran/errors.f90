! Each mistake gives a status, and a message that names its cause.
include 'support/checks.f90'

program errors
  use, intrinsic :: iso_c_binding, only: c_null_ptr
  use checks
  implicit none
  type(fftx_box) :: grid, other

  grid = fftx_box([4, 3])
  if (command_argument_count() > 0) other = grid%half_spectrum(axis=7)
  call stopping()
  call making()
  call running()
  call solving()
  call building()
  call finish()

contains

  !> Runs this program again, with the mistake above.
  subroutine stopping()
    character(1000) :: program
    call get_command_argument(0, program)
    call execute_command_line('{ "' // trim(program) // '" stop 2>&1 && echo survived; } | ' // &
      'awk "/ERROR STOP fftx: .*axis/ { named = 1 } /survived/ { named = 0 } END { exit !named }"', exitstat=stat)
    call check('without stat the program stops with the message', stat == 0)
  end subroutine

  subroutine making()
    type(fftx_plan) :: plan, empty
    type(fftx_compiled) :: f
    real(dp) :: ghosted(0:5, 0:4)
    ghosted = 1
    errmsg = 'as it was'
    plan = fftx_extract(fftx_real, grid, grid, stat=stat, errmsg=errmsg)
    call check('success leaves errmsg alone', stat == fftx_ok .and. errmsg == 'as it was')

    f = fftx_compile(plan, fftx_context(threads=-1), stat, errmsg)
    call check_refused(fftx_error_invalid, 'threads is -1')
    f = fftx_compile(plan, fftx_context(device='tpu'), stat, errmsg)
    call check_refused(fftx_error_invalid, '"tpu" is not a device')
    f = fftx_compile(plan, fftx_context(device='cuda:4000'), stat, errmsg)
    call check('a GPU that is not there', stat /= fftx_ok .and. index(errmsg, 'CUDA') + index(errmsg, 'GPU') > 0)
    f = fftx_compile(empty, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'the plan is empty')
    f = fftx_import('no_such_plan', stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'no_such_plan')
    empty = fftx_load('no such file', stat, errmsg)
    call check_refused(fftx_error_io, 'no such file')
    empty = fftx_chain(plan, plan, empty, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'the plan at place 3 is empty')
    empty = fftx_chain(plan, fftx_extract(fftx_complex, grid, grid), stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_box, 'complex')

    other = fftx_box([1, 1], [2], stat, errmsg)
    call check_refused(fftx_error_invalid, 'hi has 1 items, but there are 2 axes')
    other = fftx_box([1, 2, 3, 4, 5], stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'a box has 5 axes')
    plan = fftx_extract(fftx_real, grid, grid%grown(1), stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_box, '(0,0)..=(5,4) is not inside')
    plan = fftx_plan_dft(fftx_real, fftx_complex, [fftx_dft], grid, grid, grid, stat, errmsg)
    call check_refused(fftx_error_invalid, 'kinds has 1 items')
    plan = fftx_kernel(fftx_real, ghosted, grid, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_box, 'symbol array has the shape (6,5)')
    plan = fftx_convolve(ghosted, lbound(ghosted), grid, grid, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_box, '(-3,-2)..=(3,2)')
    other = fftx_box([2**30], [2**30])
    plan = fftx_convolve(lopsided, fftx_box(-other%lo(:1), -other%hi(:1)), other, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_box, 'do not fit default integers')
    plan = fftx_resample(fftx_real, grid, grid, [0.5_dp], stat, errmsg)
    call check_refused(fftx_error_invalid, 'shift has 1 items')
    call fftx_export(plan, 'failed', stat, errmsg)
    call check_refused(fftx_error_invalid, 'the plan is empty')
  end subroutine

  subroutine running()
    type(fftx_compiled) :: f
    real(dp), target :: x(4, 3), y(4, 3), ghosted(0:5, 0:4), line(12), five(1, 1, 1, 1, 1)
    real(dp), pointer :: nowhere(:, :)
    real(sp) :: single(4, 3)
    complex(dp) :: z(4, 3)
    character(5) :: short
    x = 1
    ghosted = 1
    nullify (nowhere)
    call f%run(x, y, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'the compiled plan is empty')
    f = fftx_compile(fftx_convolve(lopsided, grid, grid))

    call f%run(ghosted, y, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_box, 'input array has the shape (6,5), which is not that of the box (1,1)..=(4,3)')
    call f%run(x, ghosted, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_box, 'output_lo=lbound(array)')
    call f%run(x, y, output_lo=[0, 0], stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_box, 'output array covers (0,0)..=(3,2), but the plan writes (1,1)..=(4,3)')
    call f%run(x, ghosted, output_lo=[0], stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'output_lo has 1 items')
    call f%run(x, line, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'output array has 1 axes')
    call f%run(x, five, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'rank 5')
    call f%run(x, y(1:0, :), stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_box, 'output array has no elements')
    call f%run(x, z, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'holds Complex64, but the plan writes f64')
    call f%run(real(x, sp), single, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'holds f32, but the plan reads f64')
    call f%run(x, y, stream=c_null_ptr, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'CPU')
    call f%run([fftx_array(ghosted(1:4, 1:3))], [fftx_array(ghosted(2:5, 1:3))], stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'overlap')
    call f%run([fftx_array(nowhere)], [fftx_array(y)], stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'null')
    call f%run([fftx_array(x, 'charge')], [fftx_array(y)], stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, '"charge"')
    call f%run([fftx_array(ghosted, 'input')], [fftx_array(y)], stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_box, '"input": input array has the shape (6,5)')
    call f%run([fftx_array(x)], [fftx_split(y, ghosted(1:4, 1:3))], stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'differ in shape or strides')
    call f%run(ghosted, y, stat=stat, errmsg=short)
    call check('a short errmsg takes the start', short == 'input')
  end subroutine

  subroutine solving()
    type(fftx_poisson) :: solver
    real(dp) :: rho(0:3, 0:3, 0:3), phi(2, 2, 2)
    rho = 1
    solver = fftx_poisson(grid, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'axes')
    solver = fftx_poisson(fftx_box(shape(phi)), spacing=[1.0_dp], stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'spacing has 1 items')
    solver = fftx_poisson(fftx_box(shape(phi)), units='furlongs', stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'furlongs')
    solver = fftx_poisson(fftx_box([16000, 16000, 16000]), stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_memory, 'memory')
    call solver%solve(rho, phi, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'the solver is empty')
    solver = fftx_poisson(fftx_box(shape(phi)))
    call solver%solve(rho, phi, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_box, 'rho_lo=lbound(array)')
    call solver%solve(rho, phi, lbound(rho), stream=c_null_ptr, stat=stat, errmsg=errmsg)
    call check_refused(fftx_error_invalid, 'CPU')
  end subroutine

  subroutine building()
    type(fftx_builder) :: a, b
    type(fftx_value) :: x, stranger, unmade
    a = fftx_builder(2)
    b = fftx_builder(2)
    x = b%input('x', fftx_real, grid)
    stranger = a%input('x', fftx_real, grid)
    call b%output('y', 2 * sqrt(x * im) + x, stat, errmsg)
    call check_refused(fftx_error_invalid, 'Sqrt takes a real value')
    call b%output('y', x + b%input('wide', fftx_real, grid%grown(1)), stat, errmsg)
    call check_refused(fftx_error_invalid, '(0,0)..=(5,4)')
    call b%output('y', x + stranger, stat, errmsg)
    call check_refused(fftx_error_invalid, 'another')
    call b%output('y', x + unmade, stat, errmsg)
    call check_refused(fftx_error_invalid, 'before it is made')
    call b%output('y', x * 0.1, stat, errmsg)
    call check_refused(fftx_error_invalid, 'real64')
    call a%free()
    call b%output('y', -stranger, stat, errmsg)
    call check_refused(fftx_error_invalid, 'outlived its builder')
  end subroutine
end program
