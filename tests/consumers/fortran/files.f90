! Export, plan files and offline code. It writes in a new folder of the working directory.
include 'support/checks.f90'

program files
  use checks
  implicit none

  call round_trips()
  call finish()

contains

  subroutine round_trips()
    type(fftx_plan) :: plan
    character(80) :: folder
    integer :: status
    call get_command_argument(0, folder)
    folder = 'files of ' // folder(index(folder, '/', back=.true.) + 1:)
    call execute_command_line('mkdir -p "' // trim(folder) // '"')
    plan = fftx_convolve(lopsided, fftx_box([4, 3]), fftx_box([4, 3]))

    call fftx_export(plan, 'blur')
    call try('an export', fftx_import('blur', fftx_context(threads=1)))
    call fftx_forget('blur')

    call fftx_save(plan, 'blur', trim(folder) // '/blur.spl')
    call try('a plan file', fftx_compile(fftx_load(trim(folder) // '/blur.spl')))

    call fftx_codegen(plan, 'blur', folder, vector_bits=128)
    call execute_command_line('cd "' // trim(folder) // '" && cc -shared -fPIC blur.c -o libblur.so -lm', &
      exitstat=status)
    call check('offline code compiles', status == 0)
    call try('offline code', fftx_import('blur', library=trim(folder) // '/libblur.so'))

    call fftx_codegen(plan, 'blur', folder, cuda=.true., shared_kib=48, cache_kib=4096)
    call execute_command_line('cd "' // trim(folder) // '" && grep -q __global__ blur.cu', exitstat=status)
    call check('offline CUDA is written', status == 0)
  end subroutine

  subroutine try(what, f)
    character(*), intent(in) :: what
    type(fftx_compiled), intent(in) :: f
    real(dp) :: x(4, 3), y(4, 3)
    call random_number(x)
    call f%run(x, y)
    call check_small(what, [y - convolved(lopsided, x, [1, 1], [1, 1], shape(y))])
  end subroutine
end program
