// Where the bytes of a plan file go, as the bridge takes it.
#pragma once

#include <fftx.h>

namespace fftx::detail {

struct sink {
    fftx_writer callback;
    void* user;
};

}  // namespace fftx::detail
