! The Poisson solver.
module fftx_solvers
  use fftx_abi
  use fftx_prototypes
  use fftx_outcomes
  use fftx_handles
  use fftx_boxes
  use fftx_contexts
  use fftx_layouts
  implicit none
  private
  public :: fftx_poisson

  !> Solves on one 3-D grid with open boundaries, on any number of threads at once. Copies share it.
  type, extends(handle) :: fftx_poisson
    private
    type(c_box) :: grid
  contains
    procedure :: solve, green, backend, threads
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

  interface fftx_poisson
    module procedure new_solver
  end interface

contains

  impure elemental subroutine assign(self, other)
    class(fftx_poisson), intent(inout) :: self
    type(fftx_poisson), intent(in) :: other
    call share(self%handle, other%handle)
    self%grid = other%grid
  end subroutine

  !> green is auto, point or integrated, and units is plain, gaussian, si or gravity. The first of each is the default.
  type(fftx_poisson) function new_solver(grid, spacing, green, units, context, stat, errmsg) result(solver)
    type(fftx_box), intent(in) :: grid
    real(c_double), intent(in), optional :: spacing(:)
    character(*), intent(in), optional :: green, units
    type(fftx_context), intent(in), optional :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: choices, settings, made
    call result%note(c_poisson_settings_create(choices))
    if (present(spacing)) then
      call check_length('spacing', size(spacing), 3, result)
      if (.not. result%failed()) call result%note(c_poisson_settings_set_spacing(choices, spacing))
    end if
    if (present(green)) call result%note(c_poisson_settings_set_green(choices, to_c(green)))
    if (present(units)) call result%note(c_poisson_settings_set_units(choices, to_c(units)))
    settings = new_c_context(context, result)
    solver%grid = c_box_of(grid)
    call result%note(c_poisson_create(settings, solver%grid, choices, made))
    call c_context_destroy(settings)
    call c_poisson_settings_destroy(choices)
    call adopt(solver%handle, made, c_poisson_destroy)
    call result%report(stat, errmsg)
  end function

  !> Overwrites phi on the grid with the potential of rho. With a CUDA stream, both are in the GPU's memory.
  subroutine solve(self, rho, phi, rho_lo, phi_lo, stream, stat, errmsg)
    class(fftx_poisson), intent(in) :: self
    real(c_double), intent(in), target :: rho(:, :, :)
    real(c_double), intent(inout), target :: phi(:, :, :)
    integer, intent(in), optional :: rho_lo(:), phi_lo(:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: address
    type(c_array) :: from, to
    address = address_of(self%handle, 'solver', result)
    from = placed(describe(rho, rho_lo), self%grid, 'rho', 'rho_lo', result)
    to = placed(describe(phi, phi_lo), self%grid, 'phi', 'phi_lo', result)
    if (result%failed()) address = c_null_ptr
    if (present(stream)) then
      call result%note(c_poisson_solve_on_device(address, from, to, stream))
    else
      call result%note(c_poisson_solve(address, from, to))
    end if
    call result%report(stat, errmsg)
  end subroutine

  !> The name of the kernel in use, which is never auto.
  function green(self, stat, errmsg) result(text)
    class(fftx_poisson), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    call ask_text(self%handle, 'solver', c_poisson_green, text, stat, errmsg)
  end function

  !> What runs the solver, in a few words.
  function backend(self, stat, errmsg) result(text)
    class(fftx_poisson), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    call ask_text(self%handle, 'solver', c_poisson_backend, text, stat, errmsg)
  end function

  !> The most threads that a solve uses.
  integer function threads(self, stat, errmsg)
    class(fftx_poisson), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: address
    threads = 0
    address = address_of(self%handle, 'solver', result)
    call result%note(c_poisson_threads(address, threads))
    call result%report(stat, errmsg)
  end function
end module
