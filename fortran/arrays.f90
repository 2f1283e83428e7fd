! The arrays of a run with any number of inputs and outputs.
module fftx_arrays
  use fftx_abi
  use fftx_outcomes
  use fftx_layouts
  implicit none
  private
  public :: fftx_array, fftx_split, fftx_scalar, arrange

  !> Refers to an array, or holds a scalar. Without a name, its position says which input or output it is.
  type :: fftx_array
    private
    type(layout) :: layout
    character(name_size + 1) :: name = ''
    logical :: is_scalar = .false., parts_differ = .false.
    complex(c_double) :: scalar = 0
  end type

  !> The argument is a pointer so that the compiler insists on a target, whose address outlives this call.
  interface fftx_array
    module procedure array_real, array_complex, array_single_real, array_single_complex
  end interface

  !> Complex values as two real arrays of one shape and one set of strides.
  interface fftx_split
    module procedure split_real, split_single_real
  end interface

  interface fftx_scalar
    module procedure scalar_real, scalar_complex
  end interface

contains

  type(fftx_array) function array_real(array, name, lo) result(made)
    real(c_double), pointer, intent(in) :: array(..)
    character(*), intent(in), optional :: name
    integer, intent(in), optional :: lo(:)
    made%layout = describe(array, lo)
    if (present(name)) made%name = to_c(name)
  end function

  type(fftx_array) function array_complex(array, name, lo) result(made)
    complex(c_double), pointer, intent(in) :: array(..)
    character(*), intent(in), optional :: name
    integer, intent(in), optional :: lo(:)
    made%layout = describe(array, lo)
    if (present(name)) made%name = to_c(name)
  end function

  type(fftx_array) function array_single_real(array, name, lo) result(made)
    real(c_float), pointer, intent(in) :: array(..)
    character(*), intent(in), optional :: name
    integer, intent(in), optional :: lo(:)
    made%layout = describe(array, lo)
    if (present(name)) made%name = to_c(name)
  end function

  type(fftx_array) function array_single_complex(array, name, lo) result(made)
    complex(c_float), pointer, intent(in) :: array(..)
    character(*), intent(in), optional :: name
    integer, intent(in), optional :: lo(:)
    made%layout = describe(array, lo)
    if (present(name)) made%name = to_c(name)
  end function

  type(fftx_array) function split_real(re, im, name, lo) result(made)
    real(c_double), pointer, intent(in) :: re(..), im(..)
    character(*), intent(in), optional :: name
    integer, intent(in), optional :: lo(:)
    made = joined(array_real(re, name, lo), array_real(im, name, lo), fftx_complex)
  end function

  type(fftx_array) function split_single_real(re, im, name, lo) result(made)
    real(c_float), pointer, intent(in) :: re(..), im(..)
    character(*), intent(in), optional :: name
    integer, intent(in), optional :: lo(:)
    made = joined(array_single_real(re, name, lo), array_single_real(im, name, lo), c_single_complex)
  end function

  type(fftx_array) function joined(re, im, element)
    type(fftx_array), intent(in) :: re, im
    integer, intent(in) :: element
    joined = re
    joined%layout%array%element_type = element
    joined%layout%is_regular = re%layout%is_regular .and. im%layout%is_regular
    associate (first => re%layout%array, second => im%layout%array)
      joined%layout%array%imaginary = second%data
      joined%parts_differ = first%domain%rank /= second%domain%rank .or. any(first%domain%hi /= second%domain%hi) &
        .or. any(first%strides /= second%strides) .or. .not. c_associated(second%data)
    end associate
  end function

  type(fftx_array) function scalar_complex(value, name) result(made)
    complex(c_double), intent(in) :: value
    character(*), intent(in), optional :: name
    made%is_scalar = .true.
    made%scalar = value
    made%layout%array%element_type = fftx_complex
    if (present(name)) made%name = to_c(name)
  end function

  type(fftx_array) function scalar_real(value, name) result(made)
    real(c_double), intent(in) :: value
    character(*), intent(in), optional :: name
    made = scalar_complex(cmplx(value, kind=c_double), name)
    made%layout%array%element_type = fftx_real
  end function

  !> Describes the arrays of one side to C. One that fits no port is left for the library to refuse.
  subroutine arrange(given, ports, side, arrays, result)
    type(fftx_array), intent(in), target :: given(:)
    type(c_port), intent(in) :: ports(:)
    character(*), intent(in) :: side
    type(c_array), intent(out) :: arrays(size(given))
    type(outcome), intent(inout) :: result
    character(:), allocatable :: what
    character(name_size) :: names(size(ports))
    integer :: at, port
    do port = 1, size(ports)
      names(port) = transfer(ports(port)%name, names(port))
      names(port)(index(names(port), c_null_char) + 1:) = ''
    end do
    do at = 1, size(given)
      port = at
      if (given(at)%name /= '') port = findloc(names == given(at)%name, .true., 1)
      arrays(at) = given(at)%layout%array
      if (port >= 1 .and. port <= size(ports)) then
        what = '"' // names(port)(:len_trim(names(port)) - 1) // '": ' // side
        arrays(at) = placed(given(at)%layout, ports(port)%domain, what, 'lo', result)
        if (given(at)%parts_differ) call result%refuse(fftx_error_invalid, &
          what // ' array has real and imaginary parts that differ in shape or strides')
      end if
      if (given(at)%is_scalar) arrays(at)%data = c_loc(given(at)%scalar)
      if (given(at)%name /= '') arrays(at)%name = c_loc(given(at)%name)
    end do
  end subroutine
end module
