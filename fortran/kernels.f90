! The plans that take values: symbols and convolutions. The values are sampled at once, and not kept.
module fftx_kernels
  use fftx_abi
  use fftx_prototypes
  use fftx_outcomes
  use fftx_boxes
  use fftx_layouts
  use fftx_sources
  use fftx_plans
  implicit none
  private
  public :: fftx_kernel, fftx_convolve, fftx_convolve_separable

  !> Multiplies the value at each point k of the box by symbol(k) / divisor.
  interface fftx_kernel
    module procedure kernel_real_array, kernel_complex_array, kernel_real_function, kernel_complex_function
  end interface

  !> y(i) is the sum of kernel(i - j) * x(j), for i in output and j in input, with no wrap-around. The values are real
  !> or complex as the kernel is. An array needs lo, the offset of its first element.
  interface fftx_convolve
    module procedure convolve_real_array, convolve_complex_array, convolve_real_function, convolve_complex_function
  end interface

contains

  subroutine make_kernel(plan, element, symbol, box, divisor, stat, errmsg)
    type(fftx_plan), intent(inout) :: plan
    integer, intent(in) :: element
    type(source), value, target :: symbol
    type(fftx_box), intent(in) :: box
    real(c_double), intent(in), optional :: divisor
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_source) :: values
    type(c_ptr) :: made
    real(c_double) :: scale
    scale = 1
    if (present(divisor)) scale = divisor
    values = open_source(symbol, c_box_of(box), 'symbol', result)
    call result%note(c_plan_kernel(element, values, c_box_of(box), scale, made))
    call give_plan(plan, made, result, stat, errmsg)
  end subroutine

  !> With terms, the kernel gives the factors of a separable one.
  subroutine make_convolution(plan, element, kernel, input, output, parity, stat, errmsg, terms)
    type(fftx_plan), intent(inout) :: plan
    integer, intent(in) :: element
    type(source), value, target :: kernel
    type(fftx_box), intent(in) :: input, output
    integer, intent(in), optional :: parity(..), terms
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_source) :: values
    type(c_ptr) :: made
    type(c_box) :: from, to
    integer :: list(max_rank)
    from = c_box_of(input)
    to = c_box_of(output)
    if (any(max(to%hi - from%lo, from%hi - to%lo) > huge(1))) call result%refuse(fftx_error_box, &
      'the offsets from the input box to the output box do not fit default integers')
    list = fftx_no_parity
    if (present(parity)) list = list_for(input, 'parity', parity, result)
    values = open_source(kernel, from, 'kernel', result)
    if (present(terms)) then
      call result%note(c_plan_convolve_separable(element, list, terms, values, from, to, made))
    else
      call result%note(c_plan_convolve(element, list, values, from, to, made))
    end if
    call give_plan(plan, made, result, stat, errmsg)
  end subroutine

  !> A convolution whose kernel is a sum of terms, each the product over the axes of factor(axis, term, offset).
  type(fftx_plan) function fftx_convolve_separable(element, factor, terms, input, output, parity, stat, errmsg) &
      result(plan)
    integer, intent(in) :: element, terms
    procedure(fftx_factor_function) :: factor
    type(fftx_box), intent(in) :: input, output
    integer, intent(in), optional :: parity(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call make_convolution(plan, element, source(factor_at=factor), input, output, parity, stat, errmsg, terms)
  end function

  type(fftx_plan) function kernel_real_array(element, symbol, box, divisor, lo, stat, errmsg) result(plan)
    integer, intent(in) :: element
    real(c_double), intent(in), target :: symbol(..)
    type(fftx_box), intent(in) :: box
    real(c_double), intent(in), optional :: divisor
    integer, intent(in), optional :: lo(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call make_kernel(plan, element, source(describe(symbol, lo)), box, divisor, stat, errmsg)
  end function

  type(fftx_plan) function kernel_complex_array(element, symbol, box, divisor, lo, stat, errmsg) result(plan)
    integer, intent(in) :: element
    complex(c_double), intent(in), target :: symbol(..)
    type(fftx_box), intent(in) :: box
    real(c_double), intent(in), optional :: divisor
    integer, intent(in), optional :: lo(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call make_kernel(plan, element, source(describe(symbol, lo)), box, divisor, stat, errmsg)
  end function

  type(fftx_plan) function kernel_real_function(element, symbol, box, divisor, stat, errmsg) result(plan)
    integer, intent(in) :: element
    procedure(fftx_real_function) :: symbol
    type(fftx_box), intent(in) :: box
    real(c_double), intent(in), optional :: divisor
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call make_kernel(plan, element, source(real_at=symbol), box, divisor, stat, errmsg)
  end function

  type(fftx_plan) function kernel_complex_function(element, symbol, box, divisor, stat, errmsg) result(plan)
    integer, intent(in) :: element
    procedure(fftx_complex_function) :: symbol
    type(fftx_box), intent(in) :: box
    real(c_double), intent(in), optional :: divisor
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call make_kernel(plan, element, source(complex_at=symbol), box, divisor, stat, errmsg)
  end function

  type(fftx_plan) function convolve_real_array(kernel, lo, input, output, parity, stat, errmsg) result(plan)
    real(c_double), intent(in), target :: kernel(..)
    integer, intent(in) :: lo(:)
    type(fftx_box), intent(in) :: input, output
    integer, intent(in), optional :: parity(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call make_convolution(plan, fftx_real, source(describe(kernel, lo)), input, output, parity, stat, errmsg)
  end function

  type(fftx_plan) function convolve_complex_array(kernel, lo, input, output, parity, stat, errmsg) result(plan)
    complex(c_double), intent(in), target :: kernel(..)
    integer, intent(in) :: lo(:)
    type(fftx_box), intent(in) :: input, output
    integer, intent(in), optional :: parity(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call make_convolution(plan, fftx_complex, source(describe(kernel, lo)), input, output, parity, stat, errmsg)
  end function

  type(fftx_plan) function convolve_real_function(kernel, input, output, parity, stat, errmsg) result(plan)
    procedure(fftx_real_function) :: kernel
    type(fftx_box), intent(in) :: input, output
    integer, intent(in), optional :: parity(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call make_convolution(plan, fftx_real, source(real_at=kernel), input, output, parity, stat, errmsg)
  end function

  type(fftx_plan) function convolve_complex_function(kernel, input, output, parity, stat, errmsg) result(plan)
    procedure(fftx_complex_function) :: kernel
    type(fftx_box), intent(in) :: input, output
    integer, intent(in), optional :: parity(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call make_convolution(plan, fftx_complex, source(complex_at=kernel), input, output, parity, stat, errmsg)
  end function
end module
