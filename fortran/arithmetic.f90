! Operators and intrinsic functions on the fields of a graph, point by point. A number stands for a constant field.
module fftx_arithmetic
  use fftx_abi
  use fftx_values
  implicit none
  private
  public :: operator(+), operator(-), operator(*), operator(/)
  public :: conjg, real, aimag, sqrt, exp, log, sin, cos, fftx_to_complex, fftx_if_positive

  interface operator(+)
    module procedure add, integer_add, real_add, complex_add
  end interface
  interface operator(-)
    module procedure subtract, integer_subtract, real_subtract, complex_subtract, negate
  end interface
  interface operator(*)
    module procedure multiply, integer_multiply, real_multiply, complex_multiply
  end interface
  interface operator(/)
    module procedure divide, integer_divide, real_divide, complex_divide
  end interface
  interface conjg
    module procedure conjugate_of
  end interface
  interface real
    module procedure real_part_of
  end interface
  interface aimag
    module procedure imaginary_part_of
  end interface
  interface sqrt
    module procedure sqrt_of
  end interface
  interface exp
    module procedure exp_of
  end interface
  interface log
    module procedure log_of
  end interface
  interface sin
    module procedure sin_of
  end interface
  interface cos
    module procedure cos_of
  end interface

contains

  !> `then` where the real x is above 0, and `otherwise` elsewhere. What is not chosen may be infinite or NaN.
  impure elemental type(fftx_value) function fftx_if_positive(x, then, otherwise) result(y)
    type(fftx_value), intent(in) :: x
    class(*), intent(in) :: then, otherwise
    y = pointwise(c_if_positive, [x, operand(then, x), operand(otherwise, x)])
  end function

  impure elemental type(fftx_value) function negate(x) result(y)
    type(fftx_value), intent(in) :: x
    y = multiply(x, -1)
  end function

  impure elemental type(fftx_value) function fftx_to_complex(x) result(y)
    type(fftx_value), intent(in) :: x
    y = pointwise(c_to_complex, [x])
  end function

  impure elemental type(fftx_value) function conjugate_of(x) result(y)
    type(fftx_value), intent(in) :: x
    y = pointwise(c_conjugate, [x])
  end function

  impure elemental type(fftx_value) function real_part_of(x) result(y)
    type(fftx_value), intent(in) :: x
    y = pointwise(c_real_part, [x])
  end function

  impure elemental type(fftx_value) function imaginary_part_of(x) result(y)
    type(fftx_value), intent(in) :: x
    y = pointwise(c_imaginary_part, [x])
  end function

  impure elemental type(fftx_value) function sqrt_of(x) result(y)
    type(fftx_value), intent(in) :: x
    y = pointwise(c_sqrt, [x])
  end function

  impure elemental type(fftx_value) function exp_of(x) result(y)
    type(fftx_value), intent(in) :: x
    y = pointwise(c_exp, [x])
  end function

  impure elemental type(fftx_value) function log_of(x) result(y)
    type(fftx_value), intent(in) :: x
    y = pointwise(c_log, [x])
  end function

  impure elemental type(fftx_value) function sin_of(x) result(y)
    type(fftx_value), intent(in) :: x
    y = pointwise(c_sin, [x])
  end function

  impure elemental type(fftx_value) function cos_of(x) result(y)
    type(fftx_value), intent(in) :: x
    y = pointwise(c_cos, [x])
  end function

  impure elemental type(fftx_value) function add(x, right) result(y)
    type(fftx_value), intent(in) :: x
    class(*), intent(in) :: right
    y = pointwise(c_add, [x, operand(right, x)])
  end function

  impure elemental type(fftx_value) function integer_add(left, x) result(y)
    integer, intent(in) :: left
    type(fftx_value), intent(in) :: x
    y = add(operand(left, x), x)
  end function

  impure elemental type(fftx_value) function real_add(left, x) result(y)
    real(c_double), intent(in) :: left
    type(fftx_value), intent(in) :: x
    y = add(operand(left, x), x)
  end function

  impure elemental type(fftx_value) function complex_add(left, x) result(y)
    complex(c_double), intent(in) :: left
    type(fftx_value), intent(in) :: x
    y = add(operand(left, x), x)
  end function

  impure elemental type(fftx_value) function subtract(x, right) result(y)
    type(fftx_value), intent(in) :: x
    class(*), intent(in) :: right
    y = pointwise(c_subtract, [x, operand(right, x)])
  end function

  impure elemental type(fftx_value) function integer_subtract(left, x) result(y)
    integer, intent(in) :: left
    type(fftx_value), intent(in) :: x
    y = subtract(operand(left, x), x)
  end function

  impure elemental type(fftx_value) function real_subtract(left, x) result(y)
    real(c_double), intent(in) :: left
    type(fftx_value), intent(in) :: x
    y = subtract(operand(left, x), x)
  end function

  impure elemental type(fftx_value) function complex_subtract(left, x) result(y)
    complex(c_double), intent(in) :: left
    type(fftx_value), intent(in) :: x
    y = subtract(operand(left, x), x)
  end function

  impure elemental type(fftx_value) function multiply(x, right) result(y)
    type(fftx_value), intent(in) :: x
    class(*), intent(in) :: right
    y = pointwise(c_multiply, [x, operand(right, x)])
  end function

  impure elemental type(fftx_value) function integer_multiply(left, x) result(y)
    integer, intent(in) :: left
    type(fftx_value), intent(in) :: x
    y = multiply(operand(left, x), x)
  end function

  impure elemental type(fftx_value) function real_multiply(left, x) result(y)
    real(c_double), intent(in) :: left
    type(fftx_value), intent(in) :: x
    y = multiply(operand(left, x), x)
  end function

  impure elemental type(fftx_value) function complex_multiply(left, x) result(y)
    complex(c_double), intent(in) :: left
    type(fftx_value), intent(in) :: x
    y = multiply(operand(left, x), x)
  end function

  impure elemental type(fftx_value) function divide(x, right) result(y)
    type(fftx_value), intent(in) :: x
    class(*), intent(in) :: right
    y = pointwise(c_divide, [x, operand(right, x)])
  end function

  impure elemental type(fftx_value) function integer_divide(left, x) result(y)
    integer, intent(in) :: left
    type(fftx_value), intent(in) :: x
    y = divide(operand(left, x), x)
  end function

  impure elemental type(fftx_value) function real_divide(left, x) result(y)
    real(c_double), intent(in) :: left
    type(fftx_value), intent(in) :: x
    y = divide(operand(left, x), x)
  end function

  impure elemental type(fftx_value) function complex_divide(left, x) result(y)
    complex(c_double), intent(in) :: left
    type(fftx_value), intent(in) :: x
    y = divide(operand(left, x), x)
  end function
end module
