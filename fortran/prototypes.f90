! The functions of fftx.h, with c_ in place of fftx_. Strings end with a NUL, and handles are addresses.
! Generated. Refresh it with `FFTX_BLESS=1 cargo test -p fftx-ffi`.
module fftx_prototypes
  use fftx_abi
  implicit none

  interface
    function c_last_error() bind(c, name='fftx_last_error')
      import
      type(c_ptr) :: c_last_error
    end function

    function c_version() bind(c, name='fftx_version')
      import
      type(c_ptr) :: c_version
    end function

    subroutine c_string_destroy(string) bind(c, name='fftx_string_destroy')
      import
      type(c_ptr), value :: string
    end subroutine

    function c_builder_create(rank, builder) bind(c, name='fftx_builder_create')
      import
      integer(c_int), value :: rank
      type(c_ptr), intent(out) :: builder
      integer(c_int) :: c_builder_create
    end function

    function c_builder_input(builder, name, element_type, domain, value) bind(c, name='fftx_builder_input')
      import
      type(c_ptr), value :: builder
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: element_type
      type(c_box), intent(in) :: domain
      integer(c_int64_t), intent(inout) :: value
      integer(c_int) :: c_builder_input
    end function

    function c_builder_axis_input(builder, name, element_type, domain, axis, value) &
        bind(c, name='fftx_builder_axis_input')
      import
      type(c_ptr), value :: builder
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: element_type
      type(c_box), intent(in) :: domain
      integer(c_int), value :: axis
      integer(c_int64_t), intent(inout) :: value
      integer(c_int) :: c_builder_axis_input
    end function

    function c_builder_scalar(builder, name, element_type, value) bind(c, name='fftx_builder_scalar')
      import
      type(c_ptr), value :: builder
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: element_type
      integer(c_int64_t), intent(inout) :: value
      integer(c_int) :: c_builder_scalar
    end function

    function c_builder_constant(builder, element_type, re, im, value) bind(c, name='fftx_builder_constant')
      import
      type(c_ptr), value :: builder
      integer(c_int), value :: element_type
      real(c_double), value :: re
      real(c_double), value :: im
      integer(c_int64_t), intent(inout) :: value
      integer(c_int) :: c_builder_constant
    end function

    function c_builder_table(builder, domain, values, value) bind(c, name='fftx_builder_table')
      import
      type(c_ptr), value :: builder
      type(c_box), intent(in) :: domain
      type(c_source), value :: values
      integer(c_int64_t), intent(inout) :: value
      integer(c_int) :: c_builder_table
    end function

    function c_builder_axis_table(builder, domain, axis, values, value) bind(c, name='fftx_builder_axis_table')
      import
      type(c_ptr), value :: builder
      type(c_box), intent(in) :: domain
      integer(c_int), value :: axis
      type(c_source), value :: values
      integer(c_int64_t), intent(inout) :: value
      integer(c_int) :: c_builder_axis_table
    end function

    function c_builder_coordinate(builder, domain, axis, value) bind(c, name='fftx_builder_coordinate')
      import
      type(c_ptr), value :: builder
      type(c_box), intent(in) :: domain
      integer(c_int), value :: axis
      integer(c_int64_t), intent(inout) :: value
      integer(c_int) :: c_builder_coordinate
    end function

    function c_builder_wavenumber(builder, spectrum, transform, axis, value) bind(c, name='fftx_builder_wavenumber')
      import
      type(c_ptr), value :: builder
      type(c_box), intent(in) :: spectrum
      type(c_box), intent(in) :: transform
      integer(c_int), value :: axis
      integer(c_int64_t), intent(inout) :: value
      integer(c_int) :: c_builder_wavenumber
    end function

    function c_builder_apply(builder, plan, value, result) bind(c, name='fftx_builder_apply')
      import
      type(c_ptr), value :: builder
      type(c_ptr), value :: plan
      integer(c_int64_t), value :: value
      integer(c_int64_t), intent(inout) :: result
      integer(c_int) :: c_builder_apply
    end function

    function c_builder_broadcast(builder, value, domain, result) bind(c, name='fftx_builder_broadcast')
      import
      type(c_ptr), value :: builder
      integer(c_int64_t), value :: value
      type(c_box), intent(in) :: domain
      integer(c_int64_t), intent(inout) :: result
      integer(c_int) :: c_builder_broadcast
    end function

    function c_builder_function(builder, function, operands, count, result) bind(c, name='fftx_builder_function')
      import
      type(c_ptr), value :: builder
      integer(c_int), value :: function
      integer(c_int64_t), intent(in) :: operands(*)
      integer(c_int), value :: count
      integer(c_int64_t), intent(inout) :: result
      integer(c_int) :: c_builder_function
    end function

    function c_builder_matrix(builder, entries, entry_count, x, columns, y, rows) bind(c, name='fftx_builder_matrix')
      import
      type(c_ptr), value :: builder
      type(c_entry), intent(in) :: entries(*)
      integer(c_int), value :: entry_count
      integer(c_int64_t), intent(in) :: x(*)
      integer(c_int), value :: columns
      integer(c_int64_t), intent(inout) :: y(*)
      integer(c_int), value :: rows
      integer(c_int) :: c_builder_matrix
    end function

    function c_builder_output(builder, name, value) bind(c, name='fftx_builder_output')
      import
      type(c_ptr), value :: builder
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: value
      integer(c_int) :: c_builder_output
    end function

    function c_builder_finish(builder, plan) bind(c, name='fftx_builder_finish')
      import
      type(c_ptr), value :: builder
      type(c_ptr), intent(out) :: plan
      integer(c_int) :: c_builder_finish
    end function

    subroutine c_builder_destroy(builder) bind(c, name='fftx_builder_destroy')
      import
      type(c_ptr), value :: builder
    end subroutine

    function c_compile(context, plan, compiled) bind(c, name='fftx_compile')
      import
      type(c_ptr), value :: context
      type(c_ptr), value :: plan
      type(c_ptr), intent(out) :: compiled
      integer(c_int) :: c_compile
    end function

    function c_recompile(compiled, plan, result) bind(c, name='fftx_recompile')
      import
      type(c_ptr), value :: compiled
      type(c_ptr), value :: plan
      type(c_ptr), intent(out) :: result
      integer(c_int) :: c_recompile
    end function

    function c_run(compiled, inputs, input_count, outputs, output_count) bind(c, name='fftx_run')
      import
      type(c_ptr), value :: compiled
      type(c_array), intent(in) :: inputs(*)
      integer(c_int), value :: input_count
      type(c_array), intent(in) :: outputs(*)
      integer(c_int), value :: output_count
      integer(c_int) :: c_run
    end function

    function c_run_on_device(compiled, inputs, input_count, outputs, output_count, stream) &
        bind(c, name='fftx_run_on_device')
      import
      type(c_ptr), value :: compiled
      type(c_array), intent(in) :: inputs(*)
      integer(c_int), value :: input_count
      type(c_array), intent(in) :: outputs(*)
      integer(c_int), value :: output_count
      type(c_ptr), value :: stream
      integer(c_int) :: c_run_on_device
    end function

    function c_compiled_port_count(compiled, side, count) bind(c, name='fftx_compiled_port_count')
      import
      type(c_ptr), value :: compiled
      integer(c_int), value :: side
      integer(c_int), intent(inout) :: count
      integer(c_int) :: c_compiled_port_count
    end function

    function c_compiled_port(compiled, side, index, port) bind(c, name='fftx_compiled_port')
      import
      type(c_ptr), value :: compiled
      integer(c_int), value :: side
      integer(c_int), value :: index
      type(c_port), intent(inout) :: port
      integer(c_int) :: c_compiled_port
    end function

    function c_compiled_check(compiled, rank, input_type, output_type) bind(c, name='fftx_compiled_check')
      import
      type(c_ptr), value :: compiled
      integer(c_int), value :: rank
      integer(c_int), value :: input_type
      integer(c_int), value :: output_type
      integer(c_int) :: c_compiled_check
    end function

    function c_compiled_counts(compiled, counts) bind(c, name='fftx_compiled_counts')
      import
      type(c_ptr), value :: compiled
      type(fftx_counts), intent(inout) :: counts
      integer(c_int) :: c_compiled_counts
    end function

    function c_compiled_backend(compiled, text) bind(c, name='fftx_compiled_backend')
      import
      type(c_ptr), value :: compiled
      type(c_ptr), intent(out) :: text
      integer(c_int) :: c_compiled_backend
    end function

    function c_compiled_copy(compiled, copy) bind(c, name='fftx_compiled_copy')
      import
      type(c_ptr), value :: compiled
      type(c_ptr), intent(out) :: copy
      integer(c_int) :: c_compiled_copy
    end function

    subroutine c_compiled_destroy(compiled) bind(c, name='fftx_compiled_destroy')
      import
      type(c_ptr), value :: compiled
    end subroutine

    function c_context_create(context) bind(c, name='fftx_context_create')
      import
      type(c_ptr), intent(out) :: context
      integer(c_int) :: c_context_create
    end function

    function c_context_set_threads(context, threads) bind(c, name='fftx_context_set_threads')
      import
      type(c_ptr), value :: context
      integer(c_int), value :: threads
      integer(c_int) :: c_context_set_threads
    end function

    function c_context_set_route(context, route) bind(c, name='fftx_context_set_route')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: route(*)
      integer(c_int) :: c_context_set_route
    end function

    function c_context_set_device(context, device) bind(c, name='fftx_context_set_device')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: device(*)
      integer(c_int) :: c_context_set_device
    end function

    function c_context_set_cuda(context, ordinal) bind(c, name='fftx_context_set_cuda')
      import
      type(c_ptr), value :: context
      integer(c_int), value :: ordinal
      integer(c_int) :: c_context_set_cuda
    end function

    function c_context_set_random_costs(context, seed, spread) bind(c, name='fftx_context_set_random_costs')
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: seed
      real(c_double), value :: spread
      integer(c_int) :: c_context_set_random_costs
    end function

    function c_context_copy(context, copy) bind(c, name='fftx_context_copy')
      import
      type(c_ptr), value :: context
      type(c_ptr), intent(out) :: copy
      integer(c_int) :: c_context_copy
    end function

    subroutine c_context_destroy(context) bind(c, name='fftx_context_destroy')
      import
      type(c_ptr), value :: context
    end subroutine

    function c_box_size(domain) bind(c, name='fftx_box_size')
      import
      type(c_box), intent(in) :: domain
      integer(c_int64_t) :: c_box_size
    end function

    function c_box_half_spectrum(transform, axis, half) bind(c, name='fftx_box_half_spectrum')
      import
      type(c_box), intent(in) :: transform
      integer(c_int), value :: axis
      type(c_box), intent(inout) :: half
      integer(c_int) :: c_box_half_spectrum
    end function

    function c_box_strided(part, stride, kept) bind(c, name='fftx_box_strided')
      import
      type(c_box), intent(in) :: part
      integer(c_int64_t), intent(in) :: stride(*)
      type(c_box), intent(inout) :: kept
      integer(c_int) :: c_box_strided
    end function

    function c_kind_inverse(kind, inverse) bind(c, name='fftx_kind_inverse')
      import
      integer(c_int), value :: kind
      integer(c_int), intent(inout) :: inverse
      integer(c_int) :: c_kind_inverse
    end function

    function c_kind_round_trip(kind, points, factor) bind(c, name='fftx_kind_round_trip')
      import
      integer(c_int), value :: kind
      integer(c_int64_t), value :: points
      real(c_double), intent(inout) :: factor
      integer(c_int) :: c_kind_round_trip
    end function

    function c_dense(data, element_type, domain) bind(c, name='fftx_dense')
      import
      type(c_ptr), value :: data
      integer(c_int), value :: element_type
      type(c_box), value :: domain
      type(c_array) :: c_dense
    end function

    function c_scalar(value, element_type) bind(c, name='fftx_scalar')
      import
      type(c_ptr), value :: value
      integer(c_int), value :: element_type
      type(c_array) :: c_scalar
    end function

    function c_from_array(array) bind(c, name='fftx_from_array')
      import
      type(c_array), intent(in) :: array
      type(c_source) :: c_from_array
    end function

    function c_from_callback(element_type, callback, user) bind(c, name='fftx_from_callback')
      import
      integer(c_int), value :: element_type
      type(c_funptr), value :: callback
      type(c_ptr), value :: user
      type(c_source) :: c_from_callback
    end function

    function c_write_spl(plan, writer, user, name) bind(c, name='fftx_write_spl')
      import
      type(c_ptr), value :: plan
      type(c_funptr), value :: writer
      type(c_ptr), value :: user
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int) :: c_write_spl
    end function

    function c_save_spl(plan, path, name) bind(c, name='fftx_save_spl')
      import
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: path(*)
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int) :: c_save_spl
    end function

    function c_export_spl(plan, writer, user, name) bind(c, name='fftx_export_spl')
      import
      type(c_ptr), value :: plan
      type(c_funptr), value :: writer
      type(c_ptr), value :: user
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int) :: c_export_spl
    end function

    function c_forget_spl(name) bind(c, name='fftx_forget_spl')
      import
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int) :: c_forget_spl
    end function

    function c_load_spl(path, plan) bind(c, name='fftx_load_spl')
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: plan
      integer(c_int) :: c_load_spl
    end function

    function c_read_spl(bytes, size, plan) bind(c, name='fftx_read_spl')
      import
      character(kind=c_char), intent(in) :: bytes(*)
      integer(c_size_t), value :: size
      type(c_ptr), intent(out) :: plan
      integer(c_int) :: c_read_spl
    end function

    function c_import_spl(context, name, compiled) bind(c, name='fftx_import_spl')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: compiled
      integer(c_int) :: c_import_spl
    end function

    function c_import_library(context, path, name, compiled) bind(c, name='fftx_import_library')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: path(*)
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: compiled
      integer(c_int) :: c_import_library
    end function

    function c_codegen(context, plan, name, options, folder) bind(c, name='fftx_codegen')
      import
      type(c_ptr), value :: context
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in) :: name(*)
      type(c_code_options), intent(in) :: options
      character(kind=c_char), intent(in) :: folder(*)
      integer(c_int) :: c_codegen
    end function

    function c_plan_dft(input_type, output_type, kinds, input, output, transform, plan) bind(c, name='fftx_plan_dft')
      import
      integer(c_int), value :: input_type
      integer(c_int), value :: output_type
      integer(c_int), intent(in) :: kinds(*)
      type(c_box), intent(in) :: input
      type(c_box), intent(in) :: output
      type(c_box), intent(in) :: transform
      type(c_ptr), intent(out) :: plan
      integer(c_int) :: c_plan_dft
    end function

    function c_plan_kernel(element_type, symbol, domain, divisor, plan) bind(c, name='fftx_plan_kernel')
      import
      integer(c_int), value :: element_type
      type(c_source), value :: symbol
      type(c_box), intent(in) :: domain
      real(c_double), value :: divisor
      type(c_ptr), intent(out) :: plan
      integer(c_int) :: c_plan_kernel
    end function

    function c_plan_zero_embed(element_type, input, output, plan) bind(c, name='fftx_plan_zero_embed')
      import
      integer(c_int), value :: element_type
      type(c_box), intent(in) :: input
      type(c_box), intent(in) :: output
      type(c_ptr), intent(out) :: plan
      integer(c_int) :: c_plan_zero_embed
    end function

    function c_plan_extract(element_type, input, output, plan) bind(c, name='fftx_plan_extract')
      import
      integer(c_int), value :: element_type
      type(c_box), intent(in) :: input
      type(c_box), intent(in) :: output
      type(c_ptr), intent(out) :: plan
      integer(c_int) :: c_plan_extract
    end function

    function c_plan_extract_strided(element_type, input, output, stride, plan) &
        bind(c, name='fftx_plan_extract_strided')
      import
      integer(c_int), value :: element_type
      type(c_box), intent(in) :: input
      type(c_box), intent(in) :: output
      integer(c_int64_t), intent(in) :: stride(*)
      type(c_ptr), intent(out) :: plan
      integer(c_int) :: c_plan_extract_strided
    end function

    function c_plan_resample(element_type, input, output, shift, plan) bind(c, name='fftx_plan_resample')
      import
      integer(c_int), value :: element_type
      type(c_box), intent(in) :: input
      type(c_box), intent(in) :: output
      real(c_double), intent(in) :: shift(*)
      type(c_ptr), intent(out) :: plan
      integer(c_int) :: c_plan_resample
    end function

    function c_plan_convolve(element_type, parities, kernel, input, output, plan) bind(c, name='fftx_plan_convolve')
      import
      integer(c_int), value :: element_type
      integer(c_int), intent(in) :: parities(*)
      type(c_source), value :: kernel
      type(c_box), intent(in) :: input
      type(c_box), intent(in) :: output
      type(c_ptr), intent(out) :: plan
      integer(c_int) :: c_plan_convolve
    end function

    function c_plan_convolve_separable(element_type, parities, terms, factors, input, output, plan) &
        bind(c, name='fftx_plan_convolve_separable')
      import
      integer(c_int), value :: element_type
      integer(c_int), intent(in) :: parities(*)
      integer(c_int), value :: terms
      type(c_source), value :: factors
      type(c_box), intent(in) :: input
      type(c_box), intent(in) :: output
      type(c_ptr), intent(out) :: plan
      integer(c_int) :: c_plan_convolve_separable
    end function

    function c_plan_chain(plans, count, plan) bind(c, name='fftx_plan_chain')
      import
      type(c_ptr), intent(in) :: plans(*)
      integer(c_int), value :: count
      type(c_ptr), intent(out) :: plan
      integer(c_int) :: c_plan_chain
    end function

    function c_plan_single(plan, single) bind(c, name='fftx_plan_single')
      import
      type(c_ptr), value :: plan
      type(c_ptr), intent(out) :: single
      integer(c_int) :: c_plan_single
    end function

    function c_plan_port_count(plan, side, count) bind(c, name='fftx_plan_port_count')
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: side
      integer(c_int), intent(inout) :: count
      integer(c_int) :: c_plan_port_count
    end function

    function c_plan_port(plan, side, index, port) bind(c, name='fftx_plan_port')
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: side
      integer(c_int), value :: index
      type(c_port), intent(inout) :: port
      integer(c_int) :: c_plan_port
    end function

    function c_plan_check(plan, rank, input_type, output_type) bind(c, name='fftx_plan_check')
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: rank
      integer(c_int), value :: input_type
      integer(c_int), value :: output_type
      integer(c_int) :: c_plan_check
    end function

    function c_explain(context, plan, text) bind(c, name='fftx_explain')
      import
      type(c_ptr), value :: context
      type(c_ptr), value :: plan
      type(c_ptr), intent(out) :: text
      integer(c_int) :: c_explain
    end function

    function c_plan_copy(plan, copy) bind(c, name='fftx_plan_copy')
      import
      type(c_ptr), value :: plan
      type(c_ptr), intent(out) :: copy
      integer(c_int) :: c_plan_copy
    end function

    subroutine c_plan_destroy(plan) bind(c, name='fftx_plan_destroy')
      import
      type(c_ptr), value :: plan
    end subroutine

    function c_poisson_settings_create(settings) bind(c, name='fftx_poisson_settings_create')
      import
      type(c_ptr), intent(out) :: settings
      integer(c_int) :: c_poisson_settings_create
    end function

    function c_poisson_settings_set_spacing(settings, spacing) bind(c, name='fftx_poisson_settings_set_spacing')
      import
      type(c_ptr), value :: settings
      real(c_double), intent(in) :: spacing(*)
      integer(c_int) :: c_poisson_settings_set_spacing
    end function

    function c_poisson_settings_set_green(settings, name) bind(c, name='fftx_poisson_settings_set_green')
      import
      type(c_ptr), value :: settings
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int) :: c_poisson_settings_set_green
    end function

    function c_poisson_settings_set_units(settings, name) bind(c, name='fftx_poisson_settings_set_units')
      import
      type(c_ptr), value :: settings
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int) :: c_poisson_settings_set_units
    end function

    subroutine c_poisson_settings_destroy(settings) bind(c, name='fftx_poisson_settings_destroy')
      import
      type(c_ptr), value :: settings
    end subroutine

    function c_poisson_create(context, grid, settings, solver) bind(c, name='fftx_poisson_create')
      import
      type(c_ptr), value :: context
      type(c_box), intent(in) :: grid
      type(c_ptr), value :: settings
      type(c_ptr), intent(out) :: solver
      integer(c_int) :: c_poisson_create
    end function

    function c_poisson_solve(solver, rho, phi) bind(c, name='fftx_poisson_solve')
      import
      type(c_ptr), value :: solver
      type(c_array), intent(in) :: rho
      type(c_array), intent(in) :: phi
      integer(c_int) :: c_poisson_solve
    end function

    function c_poisson_solve_on_device(solver, rho, phi, stream) bind(c, name='fftx_poisson_solve_on_device')
      import
      type(c_ptr), value :: solver
      type(c_array), intent(in) :: rho
      type(c_array), intent(in) :: phi
      type(c_ptr), value :: stream
      integer(c_int) :: c_poisson_solve_on_device
    end function

    function c_poisson_green(solver, name) bind(c, name='fftx_poisson_green')
      import
      type(c_ptr), value :: solver
      type(c_ptr), intent(out) :: name
      integer(c_int) :: c_poisson_green
    end function

    function c_poisson_backend(solver, text) bind(c, name='fftx_poisson_backend')
      import
      type(c_ptr), value :: solver
      type(c_ptr), intent(out) :: text
      integer(c_int) :: c_poisson_backend
    end function

    function c_poisson_threads(solver, threads) bind(c, name='fftx_poisson_threads')
      import
      type(c_ptr), value :: solver
      integer(c_int), intent(inout) :: threads
      integer(c_int) :: c_poisson_threads
    end function

    function c_poisson_copy(solver, copy) bind(c, name='fftx_poisson_copy')
      import
      type(c_ptr), value :: solver
      type(c_ptr), intent(out) :: copy
      integer(c_int) :: c_poisson_copy
    end function

    subroutine c_poisson_destroy(solver) bind(c, name='fftx_poisson_destroy')
      import
      type(c_ptr), value :: solver
    end subroutine

    function c_shared_create(handle, destroy, holder) bind(c, name='fftx_shared_create')
      import
      type(c_ptr), value :: handle
      type(c_funptr), value :: destroy
      type(c_ptr), value :: holder
      integer(c_int64_t) :: c_shared_create
    end function

    function c_shared_hold(number, holder) bind(c, name='fftx_shared_hold')
      import
      integer(c_int64_t), value :: number
      type(c_ptr), value :: holder
      type(c_ptr) :: c_shared_hold
    end function

    subroutine c_shared_release(number, holder) bind(c, name='fftx_shared_release')
      import
      integer(c_int64_t), value :: number
      type(c_ptr), value :: holder
    end subroutine

    function c_shared_count() bind(c, name='fftx_shared_count')
      import
      integer(c_int64_t) :: c_shared_count
    end function
  end interface
end module
