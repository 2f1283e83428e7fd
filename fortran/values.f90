! The fields of a graph that is being built.
!
! An operator has no stat, so a value carries the first mistake that it depends on, which the builder's `output`
! reports.
module fftx_values
  use fftx_abi
  use fftx_prototypes
  use fftx_outcomes
  use fftx_handles
  use fftx_boxes
  use fftx_plans
  implicit none
  private
  public :: fftx_value, fftx_entry, fftx_apply, fftx_broadcast, fftx_matrix
  public :: value_of, index_of, pointwise, operand, constant_of

  !> It refers to its builder without holding it, and so needs no finaliser.
  type :: fftx_value
    private
    integer(c_int64_t) :: builder = 0, index = 0
    type(outcome) :: outcome
  end type

  !> One entry of a sparse matrix.
  type :: fftx_entry
    integer :: row, column
    type(fftx_value) :: value
  end type

contains

  !> The value that a call on the builder with this number has given.
  pure type(fftx_value) function value_of(builder, index, result) result(made)
    integer(c_int64_t), intent(in) :: builder, index
    type(outcome), intent(in) :: result
    made%builder = builder
    if (.not. result%failed()) made%index = index
    call made%outcome%inherit(result)
  end function

  !> The value for C. Its mistake becomes the result's.
  integer(c_int64_t) function index_of(x, result)
    type(fftx_value), intent(in) :: x
    type(outcome), intent(inout) :: result
    call result%inherit(x%outcome)
    if (x%builder == 0) call result%refuse(fftx_error_invalid, 'a value is used before it is made')
    index_of = x%index
  end function

  !> The builder of these values, or null if one of them has a mistake.
  type(c_ptr) function builder_of(x, indices, result) result(address)
    type(fftx_value), intent(in) :: x(:)
    integer(c_int64_t), intent(out) :: indices(size(x))
    type(outcome), intent(inout) :: result
    integer :: at
    do at = 1, size(x)
      indices(at) = index_of(x(at), result)
    end do
    address = c_null_ptr
    if (.not. result%failed()) address = c_shared_hold(x(1)%builder, c_null_ptr)
    if (.not. c_associated(address)) call result%refuse(fftx_error_invalid, 'a value has outlived its builder')
  end function

  type(fftx_value) function pointwise(function, x) result(y)
    integer, intent(in) :: function
    type(fftx_value), intent(in) :: x(:)
    type(outcome) :: result
    type(c_ptr) :: builder
    integer(c_int64_t) :: indices(size(x)), made
    builder = builder_of(x, indices, result)
    call result%note(c_builder_function(builder, function, indices, size(x), made))
    y = value_of(x(1)%builder, made, result)
  end function

  !> A value as it is, or a number as a constant in the graph of x.
  type(fftx_value) function operand(given, x)
    class(*), intent(in) :: given
    type(fftx_value), intent(in) :: x
    type(outcome) :: result
    type(c_ptr) :: builder
    integer(c_int64_t) :: unused(1)
    select type (given)
    type is (fftx_value)
      operand = given
    class default
      builder = builder_of([x], unused, result)
      operand = constant_of(builder, x%builder, given, result)
    end select
  end function

  type(fftx_value) function constant_of(builder, number, given, result) result(y)
    type(c_ptr), intent(in) :: builder
    integer(c_int64_t), intent(in) :: number
    class(*), intent(in) :: given
    type(outcome), intent(inout) :: result
    integer(c_int64_t) :: made
    real(c_double), parameter :: zero = 0
    select type (given)
    type is (integer)
      call result%note(c_builder_constant(builder, fftx_real, real(given, c_double), zero, made))
    type is (real(c_double))
      call result%note(c_builder_constant(builder, fftx_real, given, zero, made))
    type is (complex(c_double))
      call result%note(c_builder_constant(builder, fftx_complex, given%re, given%im, made))
    class default
      call result%refuse(fftx_error_invalid, 'a constant must be a default integer, or real or complex of real64')
    end select
    y = value_of(number, made, result)
  end function

  !> The result of the plan, whose input must have the box and the type of x.
  impure elemental type(fftx_value) function fftx_apply(plan, x) result(y)
    type(fftx_plan), intent(in) :: plan
    type(fftx_value), intent(in) :: x
    type(outcome) :: result
    type(c_ptr) :: builder, address
    integer(c_int64_t) :: indices(1), made
    builder = builder_of([x], indices, result)
    address = address_of(plan%handle, 'plan', result)
    call result%note(c_builder_apply(builder, address, indices(1), made))
    y = value_of(x%builder, made, result)
  end function

  !> A scalar, or an expression of 1-D tables, as a field on all of the box.
  impure elemental type(fftx_value) function fftx_broadcast(x, box) result(y)
    type(fftx_value), intent(in) :: x
    type(fftx_box), intent(in) :: box
    type(outcome) :: result
    type(c_ptr) :: builder
    integer(c_int64_t) :: indices(1), made
    builder = builder_of([x], indices, result)
    call result%note(c_builder_broadcast(builder, indices(1), c_box_of(box), made))
    y = value_of(x%builder, made, result)
  end function

  !> Multiplies x at each point by a sparse matrix with this many rows.
  function fftx_matrix(rows, entries, x) result(y)
    integer, intent(in) :: rows
    type(fftx_entry), intent(in) :: entries(:)
    type(fftx_value), intent(in) :: x(:)
    type(fftx_value) :: y(rows)
    type(outcome) :: result
    type(c_ptr) :: builder
    type(c_entry) :: list(size(entries))
    integer(c_int64_t) :: indices(size(x)), made(rows)
    integer :: at
    do at = 1, size(entries)
      list(at) = c_entry(entries(at)%row - 1, entries(at)%column - 1, index_of(entries(at)%value, result))
    end do
    if (size(x) == 0) call result%refuse(fftx_error_invalid, 'the matrix has no columns')
    builder = builder_of(x, indices, result)
    call result%note(c_builder_matrix(builder, list, size(list), indices, size(x), made, rows))
    do at = 1, rows
      y(at) = value_of(maxval(x%builder), made(at), result)
    end do
  end function
end module
