! Makes plans that are not chains.
module fftx_graphs
  use fftx_abi
  use fftx_prototypes
  use fftx_outcomes
  use fftx_handles
  use fftx_boxes
  use fftx_layouts
  use fftx_sources
  use fftx_plans
  use fftx_values
  implicit none
  private
  public :: fftx_builder

  !> Copies add to the same graph.
  type, extends(handle) :: fftx_builder
  contains
    procedure :: input, scalar, constant, coordinate, wavenumber, output, finish
    !> Constants on a box. With an axis they depend on that coordinate alone, and the values have one axis.
    generic :: table => table_real_array, table_complex_array, table_real_function, table_complex_function
    procedure, private :: table_real_array, table_complex_array, table_real_function, table_complex_function, assign
    generic :: assignment(=) => assign
  end type

  interface fftx_builder
    module procedure new_builder
  end interface

contains

  impure elemental subroutine assign(self, other)
    class(fftx_builder), intent(inout) :: self
    type(fftx_builder), intent(in) :: other
    call share(self%handle, other%handle)
  end subroutine

  !> An empty graph of fields with this many axes.
  type(fftx_builder) function new_builder(rank, stat, errmsg) result(builder)
    integer, intent(in) :: rank
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: made
    call result%note(c_builder_create(rank, made))
    call adopt(builder%handle, made, c_builder_destroy)
    call result%report(stat, errmsg)
  end function

  !> An array that is passed at each run. With an axis it is a table along that one, of extent 1 on the others.
  type(fftx_value) function input(self, name, element, box, axis) result(x)
    class(fftx_builder), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: element
    type(fftx_box), intent(in) :: box
    integer, intent(in), optional :: axis
    type(outcome) :: result
    type(c_ptr) :: builder
    integer(c_int64_t) :: made
    builder = address_of(self%handle, 'builder', result)
    if (present(axis)) then
      call result%note(c_builder_axis_input(builder, to_c(name), element, c_box_of(box), axis - 1, made))
    else
      call result%note(c_builder_input(builder, to_c(name), element, c_box_of(box), made))
    end if
    x = value_of(number_of(self%handle), made, result)
  end function

  !> A number that is passed at each run, by fftx_scalar.
  type(fftx_value) function scalar(self, name, element) result(x)
    class(fftx_builder), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: element
    type(outcome) :: result
    type(c_ptr) :: builder
    integer(c_int64_t) :: made
    builder = address_of(self%handle, 'builder', result)
    call result%note(c_builder_scalar(builder, to_c(name), element, made))
    x = value_of(number_of(self%handle), made, result)
  end function

  !> A number that is written into the code.
  type(fftx_value) function constant(self, number) result(x)
    class(fftx_builder), intent(in) :: self
    class(*), intent(in) :: number
    type(outcome) :: result
    type(c_ptr) :: builder
    builder = address_of(self%handle, 'builder', result)
    x = constant_of(builder, number_of(self%handle), number, result)
  end function

  !> The coordinate along the axis of each point of the box.
  impure elemental type(fftx_value) function coordinate(self, box, axis) result(x)
    class(fftx_builder), intent(in) :: self
    type(fftx_box), intent(in) :: box
    integer, intent(in) :: axis
    type(outcome) :: result
    type(c_ptr) :: builder
    integer(c_int64_t) :: made
    builder = address_of(self%handle, 'builder', result)
    call result%note(c_builder_coordinate(builder, c_box_of(box), axis - 1, made))
    x = value_of(number_of(self%handle), made, result)
  end function

  !> 2*pi*k/n along the axis of spectrum, which is a part of transform. Frequencies above n/2 count as negative.
  impure elemental type(fftx_value) function wavenumber(self, spectrum, transform, axis) result(x)
    class(fftx_builder), intent(in) :: self
    type(fftx_box), intent(in) :: spectrum, transform
    integer, intent(in) :: axis
    type(outcome) :: result
    type(c_ptr) :: builder
    integer(c_int64_t) :: made
    builder = address_of(self%handle, 'builder', result)
    call result%note(c_builder_wavenumber(builder, c_box_of(spectrum), c_box_of(transform), axis - 1, made))
    x = value_of(number_of(self%handle), made, result)
  end function

  !> Makes x an output, or reports the first mistake that it depends on.
  subroutine output(self, name, x, stat, errmsg)
    class(fftx_builder), intent(in) :: self
    character(*), intent(in) :: name
    type(fftx_value), intent(in) :: x
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: builder
    integer(c_int64_t) :: index
    builder = address_of(self%handle, 'builder', result)
    index = index_of(x, result)
    if (.not. result%failed()) call result%note(c_builder_output(builder, to_c(name), index))
    call result%report(stat, errmsg)
  end subroutine

  !> The graph so far. Its inputs and outputs are in the order in which they were added.
  type(fftx_plan) function finish(self, stat, errmsg) result(plan)
    class(fftx_builder), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: builder, made
    builder = address_of(self%handle, 'builder', result)
    call result%note(c_builder_finish(builder, made))
    call give_plan(plan, made, result, stat, errmsg)
  end function

  type(fftx_value) function make_table(self, values, box, axis) result(x)
    class(fftx_builder), intent(in) :: self
    type(source), value, target :: values
    type(fftx_box), intent(in) :: box
    integer, intent(in), optional :: axis
    type(outcome) :: result
    type(c_ptr) :: builder
    integer(c_int64_t) :: made
    type(c_source) :: opened
    builder = address_of(self%handle, 'builder', result)
    if (present(axis)) then
      opened = open_source(values, c_box(1, eoshift(box%lo, axis - 1), eoshift(box%hi, axis - 1)), 'table', result)
      call result%note(c_builder_axis_table(builder, c_box_of(box), axis - 1, opened, made))
    else
      opened = open_source(values, c_box_of(box), 'table', result)
      call result%note(c_builder_table(builder, c_box_of(box), opened, made))
    end if
    x = value_of(number_of(self%handle), made, result)
  end function

  type(fftx_value) function table_real_array(self, values, box, axis, lo) result(x)
    class(fftx_builder), intent(in) :: self
    real(c_double), intent(in), target :: values(..)
    type(fftx_box), intent(in) :: box
    integer, intent(in), optional :: axis, lo(:)
    x = make_table(self, source(describe(values, lo)), box, axis)
  end function

  type(fftx_value) function table_complex_array(self, values, box, axis, lo) result(x)
    class(fftx_builder), intent(in) :: self
    complex(c_double), intent(in), target :: values(..)
    type(fftx_box), intent(in) :: box
    integer, intent(in), optional :: axis, lo(:)
    x = make_table(self, source(describe(values, lo)), box, axis)
  end function

  type(fftx_value) function table_real_function(self, values, box, axis) result(x)
    class(fftx_builder), intent(in) :: self
    procedure(fftx_real_function) :: values
    type(fftx_box), intent(in) :: box
    integer, intent(in), optional :: axis
    x = make_table(self, source(real_at=values), box, axis)
  end function

  type(fftx_value) function table_complex_function(self, values, box, axis) result(x)
    class(fftx_builder), intent(in) :: self
    procedure(fftx_complex_function) :: values
    type(fftx_box), intent(in) :: box
    integer, intent(in), optional :: axis
    x = make_table(self, source(complex_at=values), box, axis)
  end function
end module
