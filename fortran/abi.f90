! The types and constants of fftx.h.
module fftx_abi
  use, intrinsic :: iso_c_binding
  implicit none

  integer, parameter :: max_rank = 4, name_size = 257

  enum, bind(c)
    enumerator :: fftx_ok = 0, fftx_error_invalid, fftx_error_box, fftx_error_memory, fftx_error_io, &
      fftx_error_unavailable, fftx_error_device, fftx_error_callback, fftx_error_internal
    enumerator :: fftx_real = 1, fftx_complex, c_single_real, c_single_complex
    enumerator :: fftx_dft = 1, fftx_idft, fftx_dct1, fftx_dct2, fftx_dct3, fftx_dct4, fftx_dst1, fftx_dst2, &
      fftx_dst3, fftx_dst4, fftx_hartley, fftx_walsh, fftx_mdct, fftx_imdct, fftx_identity
    enumerator :: fftx_no_parity = 0, fftx_even, fftx_odd
    enumerator :: c_add = 1, c_subtract, c_multiply, c_divide, c_conjugate, c_real_part, c_imaginary_part, &
      c_to_complex, c_sqrt, c_exp, c_log, c_sin, c_cos, c_if_positive
    enumerator :: c_input = 0, c_output
    enumerator :: c_language_c = 0, c_language_cuda
    enumerator :: c_row_major = 0, c_column_major
  end enum

  type, bind(c) :: c_box
    integer(c_int) :: rank = 0
    integer(c_int64_t) :: lo(max_rank) = 0, hi(max_rank) = 0
  end type

  type, bind(c) :: c_array
    type(c_ptr) :: data = c_null_ptr, imaginary = c_null_ptr, name = c_null_ptr
    integer(c_int) :: element_type = 0
    type(c_box) :: domain
    integer(c_int64_t) :: strides(max_rank) = 0
  end type

  type, bind(c) :: c_source
    type(c_ptr) :: array = c_null_ptr
    type(c_funptr) :: callback = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
    integer(c_int) :: element_type = 0
  end type

  type, bind(c) :: c_entry
    integer(c_int) :: row, column
    integer(c_int64_t) :: value
  end type

  type, bind(c) :: c_port
    type(c_box) :: domain
    integer(c_int) :: element_type
    character(kind=c_char) :: name(name_size)
  end type

  type, bind(c) :: c_code_options
    integer(c_int) :: language = c_language_c, order = c_column_major, vector_bits = 0, shared_kib = 0, cache_kib = 0
  end type

  !> The work and memory of a run on dense arrays.
  type, bind(c) :: fftx_counts
    real(c_double) :: flops = 0, instructions = 0, shuffles = 0, bytes = 0
    integer(c_int64_t) :: passes = 0, scratch_bytes = 0, local_bytes = 0, table_bytes = 0, threads = 0, programs = 0
  end type
end module
