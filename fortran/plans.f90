! Plans, and the functions that make them from boxes alone.
module fftx_plans
  use fftx_abi
  use fftx_prototypes
  use fftx_outcomes
  use fftx_handles
  use fftx_boxes
  use fftx_contexts
  implicit none
  private
  public :: fftx_plan, fftx_plan_dft, fftx_zero_embed, fftx_extract, fftx_resample, fftx_chain, fftx_single
  public :: fftx_explain, fftx_inverse, fftx_round_trip, give_plan, port_box

  !> A specification, which never changes. Copies share it.
  type, extends(handle) :: fftx_plan
  contains
    procedure :: input_box, output_box
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

contains

  impure elemental subroutine assign(self, other)
    class(fftx_plan), intent(inout) :: self
    type(fftx_plan), intent(in) :: other
    call share(self%handle, other%handle)
  end subroutine

  !> Ends a function that makes a plan. After a failure the plan is empty.
  subroutine give_plan(plan, made, result, stat, errmsg)
    type(fftx_plan), intent(inout) :: plan
    type(c_ptr), intent(in) :: made
    type(outcome), intent(in) :: result
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call adopt(plan%handle, made, c_plan_destroy)
    if (result%failed()) call plan%free()
    call result%report(stat, errmsg)
  end subroutine

  !> Embeds input in transform with zeros, transforms each axis by its kind, and extracts output. Nothing is scaled.
  type(fftx_plan) function fftx_plan_dft(from, to, kinds, input, output, transform, stat, errmsg) result(plan)
    integer, intent(in) :: from, to, kinds(..)
    type(fftx_box), intent(in) :: input, output, transform
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: made
    integer :: list(max_rank)
    list = list_for(transform, 'kinds', kinds, result)
    call result%note(c_plan_dft(from, to, list, c_box_of(input), c_box_of(output), c_box_of(transform), made))
    call give_plan(plan, made, result, stat, errmsg)
  end function

  !> Copies input into the larger box output, and fills the rest with zeros.
  type(fftx_plan) function fftx_zero_embed(element, input, output, stat, errmsg) result(plan)
    integer, intent(in) :: element
    type(fftx_box), intent(in) :: input, output
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: made
    call result%note(c_plan_zero_embed(element, c_box_of(input), c_box_of(output), made))
    call give_plan(plan, made, result, stat, errmsg)
  end function

  !> Keeps a part of input, or every stride-th point of it, on the box part%strided(stride).
  type(fftx_plan) function fftx_extract(element, input, part, stride, stat, errmsg) result(plan)
    integer, intent(in) :: element
    type(fftx_box), intent(in) :: input, part
    integer, intent(in), optional :: stride(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: made
    integer(c_int64_t) :: steps(max_rank)
    steps = 1
    if (present(stride)) steps = list_for(part, 'stride', stride, result)
    call result%note(c_plan_extract_strided(element, c_box_of(input), c_box_of(part), steps, made))
    call give_plan(plan, made, result, stat, errmsg)
  end function

  !> Samples the periodic, band-limited function through the values on input at as many points as output has. On an
  !> axis of n inputs and m outputs, the output i steps from the corner is i*n/m + shift input steps from it.
  type(fftx_plan) function fftx_resample(element, input, output, shift, stat, errmsg) result(plan)
    integer, intent(in) :: element
    type(fftx_box), intent(in) :: input, output
    real(c_double), intent(in), optional :: shift(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: made
    real(c_double) :: shifts(max_rank)
    shifts = 0
    if (present(shift)) then
      call check_length('shift', size(shift), input%rank, result)
      shifts = reshape(shift, [max_rank], pad=[0.0_c_double])
    end if
    call result%note(c_plan_resample(element, c_box_of(input), c_box_of(output), shifts, made))
    call give_plan(plan, made, result, stat, errmsg)
  end function

  !> Applies the plans from left to right. They are not one array, whose constructor gfortran would leak.
  type(fftx_plan) function fftx_chain(a, b, c, d, e, f, g, h, stat, errmsg) result(plan)
    type(fftx_plan), intent(in) :: a, b
    type(fftx_plan), intent(in), optional :: c, d, e, f, g, h
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: links(8), made
    integer :: count
    count = 0
    call append(a); call append(b); call append(c); call append(d)
    call append(e); call append(f); call append(g); call append(h)
    call result%note(c_plan_chain(links, count, made))
    call give_plan(plan, made, result, stat, errmsg)
  contains
    subroutine append(link)
      type(fftx_plan), intent(in), optional :: link
      if (.not. present(link)) return
      count = count + 1
      links(count) = address_of(link%handle, 'plan at place ' // achar(iachar('0') + count), result)
    end subroutine
  end function

  !> The same plan on arrays of real32, with its arithmetic in single precision.
  type(fftx_plan) function fftx_single(plan, stat, errmsg) result(single)
    type(fftx_plan), intent(in) :: plan
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: double, made
    double = address_of(plan%handle, 'plan', result)
    call result%note(c_plan_single(double, made))
    call give_plan(single, made, result, stat, errmsg)
  end function

  !> Every level of the compiler's work on the plan, for people to read.
  function fftx_explain(plan, context, stat, errmsg) result(text)
    type(fftx_plan), intent(in) :: plan
    type(fftx_context), intent(in), optional :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    type(outcome) :: result
    type(c_ptr) :: address, settings, made
    address = address_of(plan%handle, 'plan', result)
    settings = new_c_context(context, result)
    call result%note(c_explain(settings, address, made))
    call c_context_destroy(settings)
    call take_string(made, text)
    call result%report(stat, errmsg)
  end function

  !> The box of the first input, or of the one at this position.
  type(fftx_box) function input_box(self, position, stat, errmsg)
    class(fftx_plan), intent(in) :: self
    integer, intent(in), optional :: position
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    input_box = port_box(self%handle, 'plan', c_plan_port, c_input, position, stat, errmsg)
  end function

  type(fftx_box) function output_box(self, position, stat, errmsg)
    class(fftx_plan), intent(in) :: self
    integer, intent(in), optional :: position
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    output_box = port_box(self%handle, 'plan', c_plan_port, c_output, position, stat, errmsg)
  end function

  !> The box of an input or output of a plan, compiled or not.
  type(fftx_box) function port_box(owner, what, get_port, side, position, stat, errmsg)
    type(handle), intent(in) :: owner
    character(*), intent(in) :: what
    procedure(c_plan_port) :: get_port
    integer, intent(in) :: side
    integer, intent(in), optional :: position
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: address
    type(c_port) :: port
    integer :: at
    at = 1
    if (present(position)) at = position
    address = address_of(owner, what, result)
    call result%note(get_port(address, side, at - 1, port))
    port_box = box_from(port%domain, result)
    call result%report(stat, errmsg)
  end function

  !> The kind that undoes this one, up to the factor fftx_round_trip.
  integer function fftx_inverse(kind, stat, errmsg)
    integer, intent(in) :: kind
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    fftx_inverse = 0
    call result%note(c_kind_inverse(kind, fftx_inverse))
    call result%report(stat, errmsg)
  end function

  !> What a kind and its inverse multiply by, on an axis of this many points.
  real(c_double) function fftx_round_trip(kind, points, stat, errmsg)
    integer, intent(in) :: kind, points
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    fftx_round_trip = 0
    call result%note(c_kind_round_trip(kind, int(points, c_int64_t), fftx_round_trip))
    call result%report(stat, errmsg)
  end function
end module
