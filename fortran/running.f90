! Compiled plans.
module fftx_running
  use fftx_abi
  use fftx_prototypes
  use fftx_outcomes
  use fftx_handles
  use fftx_boxes
  use fftx_contexts
  use fftx_layouts
  use fftx_arrays
  use fftx_plans
  implicit none
  private
  public :: fftx_compiled, fftx_compile, give_compiled

  !> A plan that is ready to run, on any number of threads at once. Copies share it.
  type, extends(handle) :: fftx_compiled
  contains
    !> With a CUDA stream, the arrays are in the GPU's memory and the run is queued. Types are lettered as in the BLAS.
    generic :: run => run_dd, run_dz, run_zd, run_zz, run_ss, run_sc, run_cs, run_cc, run_many
    procedure :: recompile, input_box, output_box, backend, counts
    procedure, private :: run_dd, run_dz, run_zd, run_zz, run_ss, run_sc, run_cs, run_cc, run_many, assign
    generic :: assignment(=) => assign
  end type

contains

  impure elemental subroutine assign(self, other)
    class(fftx_compiled), intent(inout) :: self
    type(fftx_compiled), intent(in) :: other
    call share(self%handle, other%handle)
  end subroutine

  !> Ends a function that makes a compiled plan.
  subroutine give_compiled(compiled, made, result, stat, errmsg)
    type(fftx_compiled), intent(inout) :: compiled
    type(c_ptr), intent(in) :: made
    type(outcome), intent(in) :: result
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call adopt(compiled%handle, made, c_compiled_destroy)
    call result%report(stat, errmsg)
  end subroutine

  !> Generates code for the plan, and prepares its symbols.
  type(fftx_compiled) function fftx_compile(plan, context, stat, errmsg) result(compiled)
    type(fftx_plan), intent(in) :: plan
    type(fftx_context), intent(in), optional :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: address, settings, made
    address = address_of(plan%handle, 'plan', result)
    settings = new_c_context(context, result)
    call result%note(c_compile(settings, address, made))
    call c_context_destroy(settings)
    call give_compiled(compiled, made, result, stat, errmsg)
  end function

  !> Compiles another plan with the same context. If only its values differ, no code is generated.
  type(fftx_compiled) function recompile(self, plan, stat, errmsg) result(compiled)
    class(fftx_compiled), intent(in) :: self
    type(fftx_plan), intent(in) :: plan
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: earlier, address, made
    earlier = address_of(self%handle, 'compiled plan', result)
    address = address_of(plan%handle, 'plan', result)
    call result%note(c_recompile(earlier, address, made))
    call give_compiled(compiled, made, result, stat, errmsg)
  end function

  subroutine launch(address, inputs, outputs, stream, result)
    type(c_ptr), intent(in) :: address
    type(c_array), intent(in), contiguous :: inputs(:), outputs(:)
    type(c_ptr), intent(in), optional :: stream
    type(outcome), intent(inout) :: result
    if (result%failed()) return
    if (present(stream)) then
      call result%note(c_run_on_device(address, inputs, size(inputs), outputs, size(outputs), stream))
    else
      call result%note(c_run(address, inputs, size(inputs), outputs, size(outputs)))
    end if
  end subroutine

  subroutine run_one(self, input, output, stream, stat, errmsg)
    class(fftx_compiled), intent(in) :: self
    type(layout), intent(in) :: input, output
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: address
    type(c_port) :: port
    type(c_array) :: arrays(2)
    address = address_of(self%handle, 'compiled plan', result)
    call result%note(c_compiled_port(address, c_input, 0, port))
    arrays(1) = placed(input, port%domain, 'input', 'input_lo', result)
    call result%note(c_compiled_port(address, c_output, 0, port))
    arrays(2) = placed(output, port%domain, 'output', 'output_lo', result)
    call launch(address, arrays(1:1), arrays(2:2), stream, result)
    call result%report(stat, errmsg)
  end subroutine

  !> An array that is both an input and an output is changed in place.
  subroutine run_many(self, inputs, outputs, stream, stat, errmsg)
    class(fftx_compiled), intent(in) :: self
    type(fftx_array), intent(in), target :: inputs(:), outputs(:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: address
    type(c_array) :: from(size(inputs)), to(size(outputs))
    type(c_port), allocatable :: ports(:)
    address = address_of(self%handle, 'compiled plan', result)
    call list_ports(c_input)
    call arrange(inputs, ports, 'input', from, result)
    call list_ports(c_output)
    call arrange(outputs, ports, 'output', to, result)
    call launch(address, from, to, stream, result)
    call result%report(stat, errmsg)
  contains
    subroutine list_ports(side)
      integer, intent(in) :: side
      integer :: count, at
      count = 0
      call result%note(c_compiled_port_count(address, side, count))
      if (allocated(ports)) deallocate (ports)
      allocate (ports(count))
      do at = 1, count
        call result%note(c_compiled_port(address, side, at - 1, ports(at)))
      end do
    end subroutine
  end subroutine

  !> The box of the first input, or of the one at this position.
  type(fftx_box) function input_box(self, position, stat, errmsg)
    class(fftx_compiled), intent(in) :: self
    integer, intent(in), optional :: position
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    input_box = port_box(self%handle, 'compiled plan', c_compiled_port, c_input, position, stat, errmsg)
  end function

  type(fftx_box) function output_box(self, position, stat, errmsg)
    class(fftx_compiled), intent(in) :: self
    integer, intent(in), optional :: position
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    output_box = port_box(self%handle, 'compiled plan', c_compiled_port, c_output, position, stat, errmsg)
  end function

  !> What runs the plan, in a few words.
  function backend(self, stat, errmsg) result(text)
    class(fftx_compiled), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    call ask_text(self%handle, 'compiled plan', c_compiled_backend, text, stat, errmsg)
  end function

  type(fftx_counts) function counts(self, stat, errmsg)
    class(fftx_compiled), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: address
    address = address_of(self%handle, 'compiled plan', result)
    call result%note(c_compiled_counts(address, counts))
    call result%report(stat, errmsg)
  end function

  subroutine run_dd(self, input, output, input_lo, output_lo, stream, stat, errmsg)
    real(c_double), intent(in), target :: input(..)
    real(c_double), intent(inout), target :: output(..)
    include 'run.inc'
  end subroutine

  subroutine run_dz(self, input, output, input_lo, output_lo, stream, stat, errmsg)
    real(c_double), intent(in), target :: input(..)
    complex(c_double), intent(inout), target :: output(..)
    include 'run.inc'
  end subroutine

  subroutine run_zd(self, input, output, input_lo, output_lo, stream, stat, errmsg)
    complex(c_double), intent(in), target :: input(..)
    real(c_double), intent(inout), target :: output(..)
    include 'run.inc'
  end subroutine

  subroutine run_zz(self, input, output, input_lo, output_lo, stream, stat, errmsg)
    complex(c_double), intent(in), target :: input(..)
    complex(c_double), intent(inout), target :: output(..)
    include 'run.inc'
  end subroutine

  subroutine run_ss(self, input, output, input_lo, output_lo, stream, stat, errmsg)
    real(c_float), intent(in), target :: input(..)
    real(c_float), intent(inout), target :: output(..)
    include 'run.inc'
  end subroutine

  subroutine run_sc(self, input, output, input_lo, output_lo, stream, stat, errmsg)
    real(c_float), intent(in), target :: input(..)
    complex(c_float), intent(inout), target :: output(..)
    include 'run.inc'
  end subroutine

  subroutine run_cs(self, input, output, input_lo, output_lo, stream, stat, errmsg)
    complex(c_float), intent(in), target :: input(..)
    real(c_float), intent(inout), target :: output(..)
    include 'run.inc'
  end subroutine

  subroutine run_cc(self, input, output, input_lo, output_lo, stream, stat, errmsg)
    complex(c_float), intent(in), target :: input(..)
    complex(c_float), intent(inout), target :: output(..)
    include 'run.inc'
  end subroutine
end module
