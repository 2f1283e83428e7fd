# Defines fftx::fftx and fftx::fftx_static, and for the component Fortran, fftx::fortran and fftx::fortran_static.
include("${CMAKE_CURRENT_LIST_DIR}/fftxTargets.cmake")

if(TARGET fftx::fortran)
  set(fftx_Fortran_FOUND TRUE)
endif()
foreach(fftx_component IN LISTS fftx_FIND_COMPONENTS)
  if(fftx_FIND_REQUIRED_${fftx_component} AND NOT fftx_${fftx_component}_FOUND)
    set(fftx_FOUND FALSE)
    set(fftx_NOT_FOUND_MESSAGE
      "it has no component ${fftx_component}. The only one is Fortran, which is built with -DFFTX_FORTRAN=ON.")
  endif()
endforeach()
