// The one exception that the library throws.
#pragma once

#include <fftx.h>

#include <stdexcept>
#include <string>

namespace fftx {

// Its text names the value at fault.
class error : public std::runtime_error {
public:
    explicit error(const std::string& what, fftx_status status = FFTX_ERROR_INVALID)
        : std::runtime_error(what), status_(status) {}

    fftx_status status() const noexcept { return status_; }

private:
    fftx_status status_;
};

}  // namespace fftx
