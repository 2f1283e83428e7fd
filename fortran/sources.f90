! The values of a symbol, a kernel or a table, from an array or from a procedure.
module fftx_sources
  use fftx_abi
  use fftx_outcomes
  use fftx_boxes
  use fftx_layouts
  implicit none
  private
  public :: fftx_real_function, fftx_complex_function, fftx_factor_function, source, open_source

  abstract interface
    real(c_double) function fftx_real_function(point)
      import
      integer, intent(in) :: point(:)
    end function

    complex(c_double) function fftx_complex_function(point)
      import
      integer, intent(in) :: point(:)
    end function

    real(c_double) function fftx_factor_function(axis, term, offset)
      import
      integer, intent(in) :: axis, term, offset
    end function
  end interface

  !> One of the first four components is given.
  type :: source
    type(layout) :: layout
    procedure(fftx_real_function), pointer, nopass :: real_at => null()
    procedure(fftx_complex_function), pointer, nopass :: complex_at => null()
    procedure(fftx_factor_function), pointer, nopass :: factor_at => null()
    integer :: rank = 0
  end type

contains

  !> The values on `box` for C, which refers to `values` until it has sampled them.
  type(c_source) function open_source(values, box, what, result) result(opened)
    type(source), intent(inout), target :: values
    type(c_box), intent(in) :: box
    character(*), intent(in) :: what
    type(outcome), intent(inout) :: result
    values%rank = box%rank
    if (values%layout%array%element_type == 0) then
      opened = c_source(c_null_ptr, c_funloc(sample), c_loc(values), &
        merge(fftx_complex, fftx_real, associated(values%complex_at)))
    else
      values%layout%array = placed(values%layout, box, what, 'lo', result)
      opened = c_source(array=c_loc(values%layout%array))
    end if
    if (result%failed()) opened = c_source()
  end function

  integer(c_int) function sample(user, point, value) bind(c, name='')
    type(c_ptr), value :: user
    integer(c_int64_t), intent(in) :: point(*)
    real(c_double), intent(out) :: value(*)
    type(source), pointer :: values
    complex(c_double) :: z
    integer :: at(max_rank)
    call c_f_pointer(user, values)
    if (associated(values%factor_at)) then
      value(1) = values%factor_at(int(point(1)) + 1, int(point(2)) + 1, int(point(3)))
    else
      at(:values%rank) = int(point(:values%rank))
      if (associated(values%real_at)) then
        value(1) = values%real_at(at(:values%rank))
      else
        z = values%complex_at(at(:values%rank))
        value(:2) = [z%re, z%im]
      end if
    end if
    sample = 0
  end function
end module
