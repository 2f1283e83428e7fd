! The body of `run` for any types of input and output.
class(fftx_compiled), intent(in) :: self
integer, intent(in), optional :: input_lo(:), output_lo(:)
type(c_ptr), intent(in), optional :: stream
integer, intent(out), optional :: stat
character(*), intent(inout), optional :: errmsg
call run_one(self, describe(input, input_lo), describe(output, output_lo), stream, stat, errmsg)
