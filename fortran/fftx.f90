! The Fortran 2018 module of fftx, which forwards to the C interface of fftx.h.
! Compile this file alone. It includes the others, each after those that it uses.

include 'abi.f90'
include 'prototypes.f90'
include 'outcomes.f90'
include 'handles.f90'
include 'boxes.f90'
include 'contexts.f90'
include 'layouts.f90'
include 'arrays.f90'
include 'sources.f90'
include 'plans.f90'
include 'kernels.f90'
include 'running.f90'
include 'files.f90'
include 'values.f90'
include 'arithmetic.f90'
include 'graphs.f90'
include 'solvers.f90'

module fftx
  use fftx_abi, only: fftx_real, fftx_complex, fftx_no_parity, fftx_even, fftx_odd, fftx_counts, &
    fftx_dft, fftx_idft, fftx_dct1, fftx_dct2, fftx_dct3, fftx_dct4, fftx_dst1, fftx_dst2, fftx_dst3, fftx_dst4, &
    fftx_hartley, fftx_walsh, fftx_mdct, fftx_imdct, fftx_identity, &
    fftx_ok, fftx_error_invalid, fftx_error_box, fftx_error_memory, fftx_error_io, fftx_error_unavailable, &
    fftx_error_device, fftx_error_callback, fftx_error_internal
  use fftx_outcomes, only: fftx_library_version
  use fftx_handles, only: fftx_live_handles
  use fftx_boxes, only: fftx_box, fftx_normalization
  use fftx_contexts, only: fftx_context
  use fftx_arrays, only: fftx_array, fftx_split, fftx_scalar
  use fftx_sources, only: fftx_real_function, fftx_complex_function, fftx_factor_function
  use fftx_plans, only: fftx_plan, fftx_plan_dft, fftx_zero_embed, fftx_extract, fftx_resample, fftx_chain, &
    fftx_single, fftx_explain, fftx_inverse, fftx_round_trip
  use fftx_kernels, only: fftx_kernel, fftx_convolve, fftx_convolve_separable
  use fftx_running, only: fftx_compiled, fftx_compile
  use fftx_files, only: fftx_export, fftx_forget, fftx_save, fftx_load, fftx_import, fftx_codegen
  use fftx_values, only: fftx_value, fftx_entry, fftx_apply, fftx_broadcast, fftx_matrix
  use fftx_arithmetic
  use fftx_graphs, only: fftx_builder
  use fftx_solvers, only: fftx_poisson
  implicit none
end module
