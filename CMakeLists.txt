# Builds and installs the libraries for C, C++ and Fortran, and the programs. See docs/install.md.
cmake_minimum_required(VERSION 3.21...3.25)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Cargo.toml)
project(fftx VERSION ${version} DESCRIPTION "FFT plans on boxes, compiled to fused and pruned code" LANGUAGES C)

if(APPLE OR WIN32)
  message(FATAL_ERROR "fftx's libraries are built for ELF systems such as Linux. The Rust crates need only Cargo.")
endif()
include(GNUInstallDirs)

# A parent project gets Fortran if it has enabled the language itself.
if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED FFTX_FORTRAN)
  include(CheckLanguage)
  check_language(Fortran)
endif()
set(has_fortran OFF)
if(CMAKE_Fortran_COMPILER)
  set(has_fortran ON)
endif()
option(FFTX_FORTRAN "Build the Fortran module" ${has_fortran})
option(FFTX_PROGRAMS "Build the programs fftx and fftx-poisson" ${PROJECT_IS_TOP_LEVEL})
set(FFTX_CARGO_PROFILE release CACHE STRING "Cargo's profile, whatever CMAKE_BUILD_TYPE is")
set(FFTX_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "The folder in which Cargo builds")
set(FFTX_CARGO_FLAGS "" CACHE STRING "A list of more arguments for cargo build, such as --offline")
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
message(STATUS "fftx: profile ${FFTX_CARGO_PROFILE}, FFTX_FORTRAN=${FFTX_FORTRAN}, FFTX_PROGRAMS=${FFTX_PROGRAMS}")

include(cmake/Cargo.cmake)
include(cmake/Package.cmake)

# The libraries that Rust's standard library and the C++ bridge call.
set(system_libraries stdc++ pthread ${CMAKE_DL_LIBS} m)

fftx_cargo_build(core)
fftx_add_libraries(fftx NAME fftx OBJECTS "${core}" SYSTEM_LIBRARIES ${system_libraries}
  BUILD_INCLUDE "${PROJECT_SOURCE_DIR}/include" INSTALL_INCLUDE "${CMAKE_INSTALL_INCLUDEDIR}")
foreach(library fftx fftx_static)
  add_dependencies(${library} fftx_core)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
  target_compile_features(${library} INTERFACE cxx_std_17)
endforeach()
install(DIRECTORY include/ TYPE INCLUDE)

if(FFTX_FORTRAN)
  enable_language(Fortran)
  set(modules "${PROJECT_BINARY_DIR}/modules")
  set(installed_modules "${CMAKE_INSTALL_INCLUDEDIR}/fftx/modules")
  add_library(fftx_module OBJECT fortran/fftx.f90)
  set_target_properties(fftx_module PROPERTIES Fortran_MODULE_DIRECTORY "${modules}" POSITION_INDEPENDENT_CODE ON)
  fftx_add_libraries(fortran NAME fftx_fortran OBJECTS $<TARGET_OBJECTS:fftx_module> REQUIRES fftx
    BUILD_INCLUDE "${modules}" INSTALL_INCLUDE "${installed_modules}")
  install(DIRECTORY "${modules}/" DESTINATION "${installed_modules}" FILES_MATCHING PATTERN "*.mod")
endif()
# A .mod file fits one compiler, so the source is installed for the others.
install(DIRECTORY fortran DESTINATION "${CMAKE_INSTALL_DATADIR}/fftx")
install(FILES LICENSE-APACHE LICENSE-MIT TYPE DOC)

fftx_install_package()
