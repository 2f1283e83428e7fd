! Export and import. A plan's name is a letter, and then letters, digits and underscores.
module fftx_files
  use fftx_abi
  use fftx_prototypes
  use fftx_outcomes
  use fftx_handles
  use fftx_contexts
  use fftx_plans
  use fftx_running
  implicit none
  private
  public :: fftx_export, fftx_forget, fftx_save, fftx_load, fftx_import, fftx_codegen

contains

  !> Keeps the plan in this process for fftx_import.
  subroutine fftx_export(plan, name, stat, errmsg)
    type(fftx_plan), intent(in) :: plan
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: address
    address = address_of(plan%handle, 'plan', result)
    call result%note(c_export_spl(address, c_null_funptr, c_null_ptr, to_c(name)))
    call result%report(stat, errmsg)
  end subroutine

  !> Drops this process's export of this name, if there is one.
  subroutine fftx_forget(name)
    character(*), intent(in) :: name
    integer :: unused
    unused = c_forget_spl(to_c(name))
  end subroutine

  !> Writes a plan file, which is replaced whole or not at all.
  subroutine fftx_save(plan, name, file, stat, errmsg)
    type(fftx_plan), intent(in) :: plan
    character(*), intent(in) :: name, file
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: address
    address = address_of(plan%handle, 'plan', result)
    call result%note(c_save_spl(address, to_c(file), to_c(name)))
    call result%report(stat, errmsg)
  end subroutine

  type(fftx_plan) function fftx_load(file, stat, errmsg) result(plan)
    character(*), intent(in) :: file
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: made
    call result%note(c_load_spl(to_c(file), made))
    call give_plan(plan, made, result, stat, errmsg)
  end function

  !> The plan of this name in the library, or without one, among the exports and then in the folders of FFTX_PATH.
  type(fftx_compiled) function fftx_import(name, context, library, stat, errmsg) result(compiled)
    character(*), intent(in) :: name
    type(fftx_context), intent(in), optional :: context
    character(*), intent(in), optional :: library
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_ptr) :: settings, made
    settings = new_c_context(context, result)
    if (present(library)) then
      call result%note(c_import_library(settings, to_c(library), to_c(name), made))
    else
      call result%note(c_import_spl(settings, to_c(name), made))
    end if
    call c_context_destroy(settings)
    call give_compiled(compiled, made, result, stat, errmsg)
  end function

  !> Writes standalone source for column-major arrays in the folder: NAME.h, and NAME.c or NAME.cu.
  subroutine fftx_codegen(plan, name, folder, context, cuda, vector_bits, shared_kib, cache_kib, stat, errmsg)
    type(fftx_plan), intent(in) :: plan
    character(*), intent(in) :: name, folder
    type(fftx_context), intent(in), optional :: context
    logical, intent(in), optional :: cuda
    integer, intent(in), optional :: vector_bits, shared_kib, cache_kib
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: result
    type(c_code_options) :: options
    type(c_ptr) :: address, settings
    if (present(cuda)) options%language = merge(c_language_cuda, c_language_c, cuda)
    if (present(vector_bits)) options%vector_bits = vector_bits
    if (present(shared_kib)) options%shared_kib = shared_kib
    if (present(cache_kib)) options%cache_kib = cache_kib
    address = address_of(plan%handle, 'plan', result)
    settings = new_c_context(context, result)
    call result%note(c_codegen(settings, address, to_c(name), options, to_c(folder)))
    call c_context_destroy(settings)
    call result%report(stat, errmsg)
  end subroutine
end module
