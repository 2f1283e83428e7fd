! Where plans run.
module fftx_contexts
  use fftx_abi
  use fftx_prototypes
  use fftx_outcomes
  implicit none
  private
  public :: fftx_context, new_c_context

  type :: fftx_context
    !> The most threads to use, or 0 for every core that the process has.
    integer :: threads = 0
    !> cpu, cuda or cuda:N.
    character(32) :: device = 'cpu'
    !> avx512, avx2 or c, or blank for the best.
    character(32) :: route = ''
  end type

contains

  !> A handle that the caller destroys. It is null after a failure, so that no work is done with other settings.
  function new_c_context(context, result) result(made)
    type(fftx_context), intent(in), optional :: context
    type(outcome), intent(inout) :: result
    type(c_ptr) :: made
    call result%note(c_context_create(made))
    if (present(context)) then
      if (context%threads /= 0) call result%note(c_context_set_threads(made, context%threads))
      if (context%route /= '') call result%note(c_context_set_route(made, to_c(context%route)))
      call result%note(c_context_set_device(made, to_c(context%device)))
    end if
    if (.not. result%failed()) return
    call c_context_destroy(made)
    made = c_null_ptr
  end function
end module
